#pragma once

#include "checks/legacy/Site.h"
#include "checks/target/Demand.h"

#include <cstdint>

namespace fencelint {

/// One run of Clang over one file in one configuration.
struct Pass {
  enum class Kind : unsigned {
    Scan,  ///< Preprocess only, to learn what the file reaches.
    Parse, ///< Resolve its legacy names.
  };

  Kind kind;
  std::string directory;
  std::vector<std::string> arguments; ///< Clang's, with the file last.

  const std::string &file() const { return arguments.back(); }
};

struct PassError {
  std::string file; ///< Empty if the error has no place.
  unsigned line = 0;
  unsigned column = 0;
  std::string message;
};

struct PassResult {
  std::optional<PassError> error; ///< The first.
  /// The project's files that were read: real path, and hash of the bytes.
  std::map<std::string, uint64_t> files;
  std::vector<Position> activeNames; ///< Sorted.
  /// A scan's hash of the project's active code. Configurations that agree on it mean the same.
  uint64_t fingerprint = 0;
  bool bracketsBalance = true;
  bool synchronises = false; ///< The project's code has an atomic, a fence, `volatile` or `asm`.
  Sites sites;
  std::vector<Finding> faults;
  std::vector<Demand> demands;
  std::vector<uint64_t> inputs; ///< The `InputList`s that the result depends on.
};

} // namespace fencelint
