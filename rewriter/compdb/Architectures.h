// The names of GPU architectures, and their order.

#pragma once

#include "rewriter/compdb/Toolchain.h"

namespace fencelint {

/// For code whose build is unknown, or is for the machine's own GPU.
inline constexpr const char *modernArchitecture = "sm_90";

/// What the toolkit's nvcc compiles for when it is not told.
std::string nvccDefaultArchitecture(const Toolchain &toolchain);

/// The architectures that a name such as "compute_90a" or "all-major" stands for, each spelled
/// "sm_...". Empty if it is no such name.
std::vector<std::string> architecturesNamed(llvm::StringRef name, const Toolchain &toolchain);

/// Sorts by number and removes repeats.
void sortArchitectures(std::vector<std::string> &architectures);

} // namespace fencelint
