// Builds both versions of some units, and compares their machine code.

#pragma once

#include "rewriter/verify/DeviceBuild.h"
#include "rewriter/verify/Verifier.h"

#include <array>

namespace fencelint {

enum Version : size_t { Before, After };

template <class T> using PerVersion = std::array<T, 2>;

struct ComparisonJob {
  PerVersion<std::optional<UnitVersion>> units; ///< A version may lack the unit.
  Configuration configuration;
  bool optional = false;
};

struct BuildComparison {
  JobResult result;
  PerVersion<std::vector<std::string>> filesRead; ///< Outside the toolkit and the system.
};

/// Builds each job's two units, each seeing its version's staged files, and compares the code.
llvm::Expected<std::vector<BuildComparison>> compareVersions(const PerVersion<StagedFiles> &files,
                                                             llvm::ArrayRef<ComparisonJob> jobs,
                                                             const Toolchain &toolchain,
                                                             const VerifyOptions &options);

} // namespace fencelint
