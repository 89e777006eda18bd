#pragma once

#include "rewriter/survey/Survey.h"

namespace fencelint {

/// The warnings of a survey, and a count of what became of every name.
struct Findings {
  std::vector<Finding> list;   ///< Of legacy names, sorted by position.
  std::vector<Finding> faults; ///< Of ordering, likewise.
  std::vector<Finding> unsupported;
  std::map<Refusal, unsigned> byVerdict;
  unsigned foreign = 0;
  unsigned suppressed = 0; ///< By NOLINT, or by turning their check off.
};

/// Whether `checkGlobs` leaves any check on.
bool enablesAnyCheck(llvm::StringRef checkGlobs);

/// `checkGlobs` follows the default of all checks, as clang-tidy's `--checks` would.
Findings collectFindings(const Survey &survey, SourceFiles &files, llvm::StringRef checkGlobs,
                         bool strict);

} // namespace fencelint
