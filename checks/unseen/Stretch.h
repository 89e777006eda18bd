// Runs of tokens, and those that an `#if` may leave out of a build.

#pragma once

#include "checks/source/SourceText.h"

#include "llvm/ADT/Sequence.h"

namespace fencelint::unseen {

/// The tokens `[first, last)` of a user's file.
struct Stretch {
  const source::SourceText *text = nullptr;
  size_t first = 0;
  size_t last = 0;

  auto operator<=>(const Stretch &) const = default;

  bool holds(const Stretch &other) const {
    return text == other.text && first <= other.first && other.last <= last;
  }
  auto tokens() const { return llvm::seq(first, last); }
  llvm::StringRef spelling(size_t token) const { return text->spelling(token); }
  bool isName(size_t token) const {
    return text->tokens()[token].kind == source::TextToken::Kind::Identifier;
  }
  bool isInDirective(size_t token) const { return text->tokens()[token].directive >= 0; }
};

/// Each `#if` with all its branches, apart from those that every CUDA build takes the same way.
std::vector<Stretch> findBuildChoices(const source::SourceText &text);

} // namespace fencelint::unseen
