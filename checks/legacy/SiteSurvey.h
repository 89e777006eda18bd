#pragma once

#include "checks/legacy/TokenFacts.h"

namespace clang {
class ASTContext;
} // namespace clang

namespace fencelint {

/// One translation unit's view of every legacy name in the user's active code.
Sites surveySites(clang::ASTContext &ast, clang::Preprocessor &preprocessor,
                  const TokenFacts &facts, UserFiles &files);

} // namespace fencelint
