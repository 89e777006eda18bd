// Follows legacy names through macro expansion, and files through their includes.

#pragma once

#include "checks/edit/Site.h"
#include "checks/source/UserFiles.h"

#include "llvm/ADT/DenseSet.h"

namespace clang {
class Preprocessor;
class Token;
} // namespace clang

namespace fencelint::edit {

/// What the preprocessor knows about legacy names and the syntax tree does not.
class TokenFacts {
public:
  struct Name {
    clang::SourceLocation location;
    llvm::StringRef spelling;
  };

  /// Starts to follow macros and includes. The owner passes every parsed token to `observe`.
  TokenFacts(clang::Preprocessor &preprocessor, source::UserFiles &files);
  TokenFacts(const TokenFacts &) = delete;

  void observe(const clang::Token &token);

  /// Every legacy name that reached the parser, once for each macro expansion.
  llvm::ArrayRef<Name> parsedNames() const { return parsed; }
  /// Views of the names that macros consumed, stringified or pasted.
  const Sites &macroViews() const { return views; }
  /// Where a name stands in the user's text; for a pasted one, where its pasting does.
  std::optional<Position> position(clang::SourceLocation name) const;
  bool isPasted(clang::SourceLocation name) const;
  /// The file in which an include takes effect at namespace scope before `file`'s code.
  clang::FileID includeHost(clang::FileID file) const;
  /// The files that include one whose brackets do not balance, such as a namespace's opening.
  const llvm::DenseSet<clang::FileID> &fragmentIncluders() const { return includersOfFragments; }

private:
  class Callbacks;
  void addView(const clang::Token &name, Site view);

  const clang::SourceManager &sources;
  source::UserFiles &files;
  std::vector<Name> parsed;
  Sites views;
  llvm::DenseMap<clang::FileID, int> depthAtEntry;
  llvm::DenseSet<clang::FileID> includersOfFragments;
  int openBrackets = 0;
};

} // namespace fencelint::edit
