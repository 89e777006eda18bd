// What is left to report after `.clang-tidy` and NOLINT.

#pragma once

#include "rewriter/config/Selection.h"
#include "rewriter/survey/Survey.h"

namespace fencelint {

/// The warnings of a survey, and a count of what became of every name.
struct Findings {
  std::vector<Finding> list;   ///< Of legacy names, sorted by position.
  std::vector<Finding> faults; ///< Of ordering, likewise.
  std::vector<Finding> unsupported;
  std::vector<Finding> notAnalysed; ///< Kernels that the analysis gave up on.
  std::vector<Finding> tightenings; ///< Of the tightening checks.
  std::vector<Finding> comments; ///< Of suppressions: unmatched blocks, and unused ones if asked.
  std::map<edit::Refusal, unsigned> byVerdict;
  std::map<std::string, unsigned> dropped; ///< Exact rewrites that were taken back, by reason.
  unsigned foreign = 0;
  unsigned suppressed = 0;                ///< Legacy names, by NOLINT or by `--checks`.
  std::map<std::string, unsigned> hidden; ///< Findings of any check, by each `.clang-tidy`.
  std::set<std::string> warnings;         ///< About those files.
};

/// What NOLINT, `.clang-tidy` and the command line leave of a survey. Fails if a `.clang-tidy` is
/// malformed.
llvm::Expected<Findings> collectFindings(const Survey &survey, const Project &project,
                                         const Selection &selection);

/// The same, for editing. An unmatched block fails too: it was meant to protect some of the code.
llvm::Expected<Findings> collectFindingsToEdit(const Survey &survey, const Project &project,
                                               const Selection &selection);

} // namespace fencelint
