// Applies `--baseline` and `--write-baseline`.

#pragma once

#include "rewriter/cli/Options.h"
#include "rewriter/report/Baseline.h"
#include "rewriter/report/Results.h"

namespace fencelint {

/// Decides which findings count, by the baselines that the options name.
class BaselineGate {
public:
  /// Whether a run would have seen an entry's finding, if it were still there.
  using Coverage = llvm::function_ref<bool(const Identity &entry, const std::string &root)>;

  /// Reads the baselines, so that a bad one is refused before the analysis.
  static llvm::Expected<BaselineGate> open(const Options &options);

  /// Returns the findings that fail the gate, and writes the new baseline if there is to be one.
  llvm::Expected<std::vector<Result>> pass(llvm::ArrayRef<Finding> findings, SourceFiles &files,
                                           Coverage covers);

  /// What the baselines did, a line each.
  llvm::ArrayRef<std::string> remarks() const { return lines; }

private:
  void dropKnown(const Baseline &baseline, std::vector<Result> &results, SourceFiles &files,
                 Coverage covers);

  std::string root;
  std::optional<Baseline> known;
  std::optional<Baseline> next;
  std::string nextFile;
  std::vector<std::string> lines;
};

} // namespace fencelint
