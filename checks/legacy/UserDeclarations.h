#pragma once

#include "checks/legacy/UserFiles.h"

#include "clang/AST/DeclCXX.h"

namespace fencelint {

/// Whether a walk over the user's code has to enter a declaration, which may be null.
inline bool mayHoldUsersCode(const clang::Decl *declaration, UserFiles &files) {
  return declaration &&
         (llvm::isa<clang::TranslationUnitDecl, clang::LinkageSpecDecl>(declaration) ||
          files.holds(declaration->getLocation()));
}

} // namespace fencelint
