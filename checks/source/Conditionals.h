// The tree of `#if` directives in a file.

#pragma once

#include "checks/source/SourceText.h"

#include "llvm/ADT/SmallVector.h"

namespace fencelint::source {

/// One `#if`, `#ifdef` or `#ifndef` with all its branches. The pointers are into its file's text.
struct Conditional {
  /// The directive that starts each branch, so the `#if` first. Never empty.
  llvm::SmallVector<const Directive *, 2> branches;
  const Directive *end = nullptr; ///< The `#endif`; null if the file ends first.

  const Directive &start() const { return *branches.front(); }
  /// The token that follows it.
  size_t last(const SourceText &text) const { return end ? end->last : text.tokens().size(); }
};

/// In the order of their starts, so an outer one comes before those within it.
std::vector<Conditional> findConditionals(const SourceText &text);

/// The tokens of code that may stand right before, or right after, a token in some build. It may
/// list more.
std::vector<size_t> tokensBeside(const SourceText &text, size_t token, bool after);

/// Whether it defines the macro that it tests, and runs to the end of its file.
bool isIncludeGuard(const SourceText &text, const Conditional &conditional);

} // namespace fencelint::source
