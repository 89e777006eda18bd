#pragma once

#include "checks/legacy/TokenFacts.h"

namespace clang {
class ASTContext;
} // namespace clang

namespace fencelint {

/// The ordering faults of a translation unit, and the findings of the tightening checks.
///
/// A fence or an atomic that is to stay has a remark instead, perhaps with no message. It overrules
/// what any other view of the same text asks for.
std::vector<Finding> findFaultsAndSlack(clang::ASTContext &ast, clang::Preprocessor &preprocessor,
                                        const TokenFacts &facts, UserFiles &files,
                                        const Sites &sites);

} // namespace fencelint
