// Tells from its text whether a file that no CUDA unit reaches has anything to examine.

#pragma once

#include "rewriter/survey/Unit.h"

#include "llvm/ADT/StringSet.h"

namespace fencelint {

class DeviceCodeSigns {
public:
  /// Learns the project's own macros for `__device__` and `__global__`.
  explicit DeviceCodeSigns(const Project &project);

  /// Whether the file, in some branch, has code that only a GPU runs.
  bool hasDeviceCode(const std::string &file) const;

  /// Whether it defines or declares a kernel, or any function for the device, in some branch.
  bool hasKernel(const std::string &file) const;
  bool hasDeviceFunction(const std::string &file) const;

  /// Whether a branch has device code, or what a hand-off is made of.
  bool bearsOnOrdering(const SkippedBranch &branch) const;

  /// Whether it has atomics, legacy or migrated, which may also be a CPU's.
  bool hasAtomics(const std::string &file) const;

private:
  SourceFiles &files;
  // Each of these includes the one before.
  llvm::StringSet<> kernelSigns;
  llvm::StringSet<> functionSigns;
  llvm::StringSet<> signs;
};

} // namespace fencelint
