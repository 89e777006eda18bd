// How a file is compiled, and the arguments with which Clang parses it.

#pragma once

#include "rewriter/compdb/Toolchain.h"

#include "llvm/ADT/ArrayRef.h"

#include <string>
#include <vector>

namespace fencelint {

/// What compiles a file: nvcc or Clang as CUDA, or any compiler as plain C or C++.
enum class Driver { Nvcc, ClangCuda, Host };

/// How one file is compiled, less its input, its outputs and its architectures.
struct CompileCommand {
  std::string directory; ///< Absolute.
  std::string file;      ///< Absolute, with links kept: quoted includes start beside it.
  Driver driver = Driver::Nvcc;
  std::string compiler;
  std::vector<std::string> buildFlags;        ///< For `compiler`; paths in them are absolute.
  std::vector<std::string> parseFlags;        ///< The same for Clang.
  std::vector<std::string> architectures;     ///< Such as "sm_90a", ascending. Empty for Host.
  std::vector<std::string> systemIncludeDirs; ///< Real paths of the `-isystem` folders.
  /// The program that really builds the file, if it is neither nvcc nor Clang. The file is read as
  /// nvcc would read it, but its machine code cannot be reproduced.
  std::string otherCompiler;
  bool isHip = false;  ///< It has device code even where it is read as plain C++.
  std::string problem; ///< Why some of the flags are unknown; empty if none is.

  bool hasDeviceCode() const { return driver != Driver::Host || isHip; }
};

/// What there is to compare of a command: its architectures, or else "HIP". Nothing can build that,
/// which keeps its device code from passing as identical.
std::vector<std::string> deviceTargets(const CompileCommand &command);

/// What Clang parses a file as, unless its flags name another standard.
inline constexpr const char *parsersStandard = "gnu++17";

/// The value of `__CUDA_ARCH_LIST__` in one of a command's passes, or in a probe of it.
std::string architectureList(const CompileCommand &command, const std::string &architecture);

/// Adds -rdc to an nvcc command.
void makeRelocatable(CompileCommand &command);

/// One pass over a file.
struct Configuration {
  std::string architecture;        ///< Empty for the host pass.
  std::vector<std::string> macros; ///< `-D` and `-U` flags that follow the command's own.

  auto operator<=>(const Configuration &) const = default;
};

/// Arguments for Clang's driver, from the program's name on, that parse `command.file` in one
/// configuration. The file is the last of them. Files built alike get the same other arguments.
std::vector<std::string> parseArguments(const CompileCommand &command,
                                        const Configuration &configuration,
                                        const Toolchain &toolchain);

/// The number in an architecture's name: 90 for "sm_90a".
unsigned architectureNumber(llvm::StringRef architecture);

} // namespace fencelint
