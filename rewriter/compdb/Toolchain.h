// Finds the CUDA toolkit.

#pragma once

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <string>
#include <vector>

namespace fencelint {

/// Where the CUDA toolkit and fencelint's own files are. Every path is a real path.
struct Toolchain {
  std::string cudaRoot;
  std::string nvcc;                         ///< Empty if the toolkit has only headers.
  std::vector<std::string> cudaIncludeDirs; ///< The runtime's, then any separate one of CUB.
  unsigned cudaMajor = 0;
  unsigned cudaMinor = 0;
  std::string resourceDir;    ///< Clang's builtin headers are in its `include`.
  std::string libraryInclude; ///< Holds `scoped/atomic.h`.
  std::string preludeDir;     ///< Holds the declarations that nvcc has and Clang lacks.
};

/// `cudaPath` is the user's choice and may be empty. So may `compilerHint`, the nvcc that a
/// compilation database names.
llvm::Expected<Toolchain> findToolchain(llvm::StringRef cudaPath, llvm::StringRef compilerHint);

/// The folder that holds `scoped/atomic.h`; needs no toolkit.
llvm::Expected<std::string> findLibraryInclude();

} // namespace fencelint
