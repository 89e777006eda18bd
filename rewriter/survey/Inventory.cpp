#include "rewriter/survey/Inventory.h"

#include "checks/cuda/Operations.h"

#include "clang/Basic/CharInfo.h"
#include "llvm/ADT/STLExtras.h"

namespace fencelint {
namespace {

/// A member, or a declaration.
bool isPlainlyForeign(const source::SourceText &text, size_t token) {
  static constexpr llvm::StringRef before[] = {".",   "->",   "bool",  "double",   "float",
                                               "int", "long", "short", "unsigned", "void"};
  return token > 0 && text.tokens()[token - 1].directive == text.tokens()[token].directive &&
         llvm::is_contained(before, text.spelling(token - 1));
}

edit::Site identifierView(const source::SourceText &text, size_t token) {
  edit::Site site{.name = text.spelling(token).str(), .refusal = edit::Refusal::Inactive};
  if (int index = text.tokens()[token].directive; index >= 0) {
    const source::Directive &directive = text.directives()[index];
    site.foreign = text.keyword(directive) != "define" || token == directive.first + 2;
    site.refusal = edit::Refusal::NeverExpanded;
  }
  site.foreign |= isPlainlyForeign(text, token);
  return site;
}

/// Tells source code from prose such as "atomicAdd failed" in a run of string literals.
void addStringViews(const source::SourceText &text, size_t first, size_t last, edit::Sites &sites) {
  auto holds = [&](llvm::StringRef piece) {
    for (size_t token = first; token < last; ++token)
      if (text.spelling(token).contains(piece))
        return true;
    return false;
  };
  for (size_t token = first; token < last; ++token) {
    llvm::StringRef rest = text.spelling(token);
    while (!rest.empty()) {
      llvm::StringRef word =
          rest.take_while([](char c) { return clang::isAsciiIdentifierContinue(c); });
      unsigned offset = rest.data() - text.bytes().data();
      rest = rest.drop_front(std::max<size_t>(word.size(), rest.starts_with("\\") ? 2 : 1));
      if (!cuda::findOperation(word))
        continue;
      bool isCode = rest.ltrim().starts_with("(") && (holds(";") || holds("__device__"));
      sites[{text.path(), offset}] = {
          .name = word.str(), .foreign = !isCode, .refusal = edit::Refusal::InString};
    }
  }
}

} // namespace

edit::Sites takeInventory(const source::SourceText &text) {
  edit::Sites sites;
  llvm::ArrayRef<source::TextToken> tokens = text.tokens();
  for (size_t token = 0; token < tokens.size();) {
    size_t next = token + 1;
    if (tokens[token].kind == source::TextToken::Kind::String) {
      while (next < tokens.size() && tokens[next].kind == source::TextToken::Kind::String)
        ++next;
      addStringViews(text, token, next, sites);
    } else if (cuda::findOperation(text.spelling(token))) {
      sites[{text.path(), tokens[token].begin}] = identifierView(text, token);
    }
    token = next;
  }
  return sites;
}

} // namespace fencelint
