#pragma once

#include "rewriter/survey/Survey.h"

namespace fencelint {

/// The warnings of a survey, and a count of what became of every name.
struct Findings {
  std::vector<Finding> list; ///< Sorted by position.
  std::map<Refusal, unsigned> byVerdict;
  unsigned foreign = 0;
  unsigned suppressed = 0; ///< By NOLINT, or by turning their check off.
};

/// Whether `checkGlobs` leaves any check on.
bool enablesAnyCheck(llvm::StringRef checkGlobs);

/// `checkGlobs` follows the default of all checks, as clang-tidy's `--checks` would.
Findings collectFindings(const Sites &sites, SourceFiles &files, llvm::StringRef checkGlobs);

} // namespace fencelint
