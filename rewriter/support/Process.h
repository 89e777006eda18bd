// Runs a program and collects its output.

#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

#include <map>
#include <optional>
#include <string>

namespace fencelint {

struct ProcessResult {
  int status = 0; ///< The exit status, or 128 plus the signal that ended the program.
  std::string out;
  std::string err;
};

/// Variables to set for a program; one with no value is unset.
using EnvironmentChanges = std::map<std::string, std::optional<std::string>>;

/// Runs `arguments[0]`, looked up on PATH, in `directory` (default: the current folder), with no
/// shell and no input. Fails only if the program cannot be started. An interrupt is passed on to
/// it. Safe to call from threads.
llvm::Expected<ProcessResult> runProgram(llvm::ArrayRef<std::string> arguments,
                                         const std::string &directory = "",
                                         const EnvironmentChanges &changes = {});

} // namespace fencelint
