// A request to a worker, and its answer.

#pragma once

#include "checks/core/LaunchSummary.h"
#include "checks/edit/Site.h"
#include "checks/rules/hardware/Demand.h"

#include <cstdint>

namespace fencelint {

/// One run of Clang over one file in one configuration.
struct Pass {
  enum class Kind : unsigned {
    Scan,    ///< Preprocess only, to learn what the file reaches.
    Parse,   ///< Resolve its legacy names, and analyse its kernels.
    Compile, ///< Parse it for its errors alone.
  };

  Kind kind;
  std::string directory;
  std::vector<std::string> arguments; ///< Clang's, with the file last.
  std::vector<std::string>
      thirdParty; ///< The files that it reaches and that are not the project's.
  std::vector<LaunchSummary> launches; ///< Of its kernels, by other units.

  const std::string &file() const { return arguments.back(); }
};

struct PassError {
  std::string file; ///< Empty if the error has no place.
  unsigned line = 0;
  unsigned column = 0;
  std::string message;

  bool operator==(const PassError &) const = default;
};

/// A template that holds device code. Only its instantiations can be analysed.
struct DeviceTemplate {
  std::string name;
  bool isInstantiated = false;
};

using DeviceTemplates = std::map<Position, DeviceTemplate>;

/// The text from `begin` to the offset `end`.
struct SkippedBranch {
  Position begin;
  unsigned end = 0;
};

struct PassResult {
  std::vector<PassError> errors;
  bool isCutShort = false; ///< By a crash or a limit, so there may be more errors.
  /// The project's files that were read: real path, and hash of the bytes.
  std::map<std::string, uint64_t> files;
  std::vector<Position> activeNames; ///< Sorted.
  /// A scan's hash of the project's active code. Configurations that agree on it mean the same.
  uint64_t fingerprint = 0;
  std::vector<std::string> filesWithDeviceCode; ///< In their active text. Sorted.
  std::vector<SkippedBranch> skippedByClang;    ///< A scan's; nvcc may take them.
  std::vector<Position> takenBranches;          ///< A scan's, each by its directive's keyword.
  edit::Sites sites;
  std::vector<Finding> faults;
  std::vector<hardware::Demand> demands;
  DeviceTemplates templates;
  std::vector<LaunchSummary> launches;  ///< Of kernels that other units define.
  std::vector<std::string> openKernels; ///< Its own that other units can launch.
  std::vector<uint64_t> inputs;         ///< The `InputList`s that the result depends on.
};

} // namespace fencelint
