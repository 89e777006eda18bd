// Resolves each legacy name in a syntax tree, and finds what stands against rewriting it.

#pragma once

#include "checks/edit/TokenFacts.h"

namespace clang {
class ASTContext;
} // namespace clang

namespace fencelint::legacy {

/// One translation unit's view of every legacy name in the user's active code.
edit::Sites surveySites(clang::ASTContext &ast, clang::Preprocessor &preprocessor,
                        const edit::TokenFacts &facts, source::UserFiles &files);

} // namespace fencelint::legacy
