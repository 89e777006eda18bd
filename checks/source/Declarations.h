// Whose a declaration is: the user's, or that of a library's namespace.

#pragma once

#include "checks/source/UserFiles.h"

#include "clang/AST/DeclCXX.h"

namespace fencelint::source {

/// Whether a walk over the user's code has to enter a declaration, which may be null.
inline bool mayHoldUsersCode(const clang::Decl *declaration, UserFiles &files) {
  return declaration &&
         (llvm::isa<clang::TranslationUnitDecl, clang::LinkageSpecDecl>(declaration) ||
          files.holds(declaration->getLocation()));
}

/// Stands for `__shared__` on an object whose constructor Clang would refuse.
inline constexpr llvm::StringLiteral sharedAnnotation = "fencelint_shared";

bool isShared(const clang::VarDecl &variable);

/// Whether a declaration is within a top-level namespace of this name.
bool isInNamespace(const clang::Decl &declaration, llvm::StringRef name);

} // namespace fencelint::source
