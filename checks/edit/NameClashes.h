// Finds the macros and declarations that would capture a word of a replacement.

#pragma once

#include "checks/cuda/Operations.h"
#include "checks/source/SourceText.h"

#include "llvm/ADT/DenseSet.h"

#include <vector>

namespace clang {
class Decl;
class DeclContext;
} // namespace clang

namespace fencelint::edit {

/// The project's own names that get in the way of the library's.
class NameClashes {
public:
  /// Call for each declaration of the translation unit before asking.
  void note(const clang::Decl &declaration);

  /// Whether the library's namespace cannot be declared at all.
  bool isTaken() const { return taken; }
  /// Whether `scoped::` would find something else, or be ambiguous, in a context.
  bool isHiddenIn(const clang::DeclContext &context) const;

private:
  bool taken = false;
  std::vector<const clang::DeclContext *> rivalContexts;
  llvm::DenseSet<const clang::DeclContext *> usedNamespaces;
};

/// Whether a macro would capture a word of an operation's replacement.
bool replacementMeetsMacro(const cuda::Operation &operation,
                           llvm::function_ref<bool(llvm::StringRef word, bool isCalled)> captures);

/// Whether a word of the replacement is a parameter of the macro whose body holds a token.
bool replacementMeetsParameter(const cuda::Operation &operation, const source::SourceText &text,
                               size_t token);

} // namespace fencelint::edit
