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

  /// Whether it has atomics, legacy or migrated, which may also be a CPU's.
  bool hasAtomics(const std::string &file) const;

private:
  SourceFiles &files;
  llvm::StringSet<> signs;
};

} // namespace fencelint
