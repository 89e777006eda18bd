// Collects what a unit's device code needs of the GPU.

#pragma once

#include "checks/edit/TokenFacts.h"
#include "checks/rules/hardware/Demand.h"

namespace clang {
class ASTContext;
} // namespace clang

namespace fencelint::hardware {

struct SeenDemand {
  Demand demand;
  /// The tokens from which alone it follows. Empty if templates or other declarations have a say.
  llvm::SmallVector<clang::SourceLocation, 2> spelling;
};

/// The demands of the user's device code, as this one pass sees it.
std::vector<SeenDemand> surveyDemands(clang::ASTContext &ast, clang::Preprocessor &preprocessor,
                                      const edit::TokenFacts &facts, source::UserFiles &files);

} // namespace fencelint::hardware
