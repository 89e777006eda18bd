#pragma once

#include "checks/legacy/TokenFacts.h"
#include "checks/target/Demand.h"

namespace clang {
class ASTContext;
} // namespace clang

namespace fencelint {

struct SeenDemand {
  Demand demand;
  /// The tokens from which alone it follows. Empty if templates or other declarations have a say.
  llvm::SmallVector<clang::SourceLocation, 2> spelling;
};

/// The demands of the user's device code, as this one pass sees it.
std::vector<SeenDemand> surveyDemands(clang::ASTContext &ast, clang::Preprocessor &preprocessor,
                                      const TokenFacts &facts, UserFiles &files);

} // namespace fencelint
