// Compares the machine code of a project's units under one set of changes after another.

#pragma once

#include "rewriter/survey/Unit.h"
#include "rewriter/verify/Verifier.h"

namespace fencelint {

class UnitComparisons {
public:
  UnitComparisons(llvm::ArrayRef<Unit> units, const Toolchain &toolchain)
      : units(units), toolchain(toolchain), latest(units.size()) {}

  /// The results of every unit that reaches a changed file. One that reads the same text as in the
  /// call before is not built again.
  llvm::Expected<std::vector<JobResult>> compare(llvm::ArrayRef<FileChange> changes,
                                                 const VerifyOptions &options);

  /// The units whose machine code differed in the last call.
  std::vector<const Unit *> differing() const;

private:
  struct UnitResult {
    std::vector<llvm::hash_code> texts; ///< Of the changed files that the unit reaches.
    std::vector<JobResult> jobs;
  };

  llvm::ArrayRef<Unit> units;
  const Toolchain &toolchain;
  std::vector<UnitResult> latest;
};

} // namespace fencelint
