#pragma once

#include "checks/target/DemandSurvey.h"

namespace fencelint {

/// The architectures of the compile command, ascending, as either pass knows them.
std::vector<unsigned> commandArchitectures(clang::Preprocessor &preprocessor);

/// Judges every architecture from the one pass that clang-tidy and editors make. It also keeps the
/// legacy calls that it warns of from being rewritten.
std::vector<Finding> findUnsupported(clang::ASTContext &ast, clang::Preprocessor &preprocessor,
                                     const TokenFacts &facts, UserFiles &files, Sites &sites);

} // namespace fencelint
