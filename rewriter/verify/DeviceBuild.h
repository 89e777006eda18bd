// Compiles one version of a unit for one architecture.

#pragma once

#include "rewriter/compdb/CompileCommand.h"
#include "rewriter/verify/MachineCode.h"
#include "rewriter/verify/Mirror.h"

namespace fencelint {

/// In `__FILE__`, a path that starts with `from` starts with `to` instead.
struct PathAlias {
  std::string from;
  std::string to;
};

/// One version of a translation unit.
struct UnitVersion {
  CompileCommand command;
  std::vector<PathAlias> aliases; ///< The general ones first.
};

struct DeviceBuild {
  std::optional<MachineCode> code;
  std::string error; ///< One line, if there is no code.
  /// Absolute, as the compiler spelled them. If it gave up, the ones it is known to have read.
  std::vector<std::string> filesRead;
};

/// How a build for comparing differs from the real one, each as in "built without -G".
std::vector<std::string> departuresFromRealBuild(const CompileCommand &command);

/// Compiles the unit's device code from the mirror. Safe to call from threads.
DeviceBuild buildDeviceCode(const UnitVersion &unit, const Configuration &configuration,
                            const Mirror &mirror, const Toolchain &toolchain);

} // namespace fencelint
