// Judges all of a command's architectures from a pass for one of them.

#pragma once

#include "checks/rules/hardware/DemandSurvey.h"

namespace fencelint::hardware {

/// The architectures of the compile command, ascending, as either pass knows them.
std::vector<unsigned> commandArchitectures(clang::Preprocessor &preprocessor);

/// Judges every architecture from the one pass that clang-tidy and editors make. It also keeps the
/// legacy calls that it warns of from being rewritten.
std::vector<Finding> findUnsupported(clang::ASTContext &ast, clang::Preprocessor &preprocessor,
                                     const edit::TokenFacts &facts, source::UserFiles &files,
                                     edit::Sites &sites);

} // namespace fencelint::hardware
