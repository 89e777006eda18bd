#pragma once

#include "checks/legacy/TokenFacts.h"

namespace clang {
class ASTContext;
} // namespace clang

namespace fencelint {

/// The ordering faults of a translation unit, each once, sorted by position.
std::vector<Finding> findOrderingFaults(clang::ASTContext &ast, clang::Preprocessor &preprocessor,
                                        const TokenFacts &facts, UserFiles &files,
                                        const Sites &sites);

} // namespace fencelint
