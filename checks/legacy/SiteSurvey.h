#pragma once

#include "checks/legacy/TokenFacts.h"

namespace clang {
class ASTContext;
class NamedDecl;
} // namespace clang

namespace fencelint {

/// Whether CUDA declares a function, and the project has not supplied its body.
bool isCudaFunction(const clang::NamedDecl *declaration);

/// One translation unit's view of every legacy name in the user's active code.
Sites surveySites(clang::ASTContext &ast, clang::Preprocessor &preprocessor,
                  const TokenFacts &facts, UserFiles &files);

} // namespace fencelint
