// Recognises code for platforms other than CUDA.

#pragma once

#include "llvm/ADT/StringRef.h"

namespace fencelint {

/// Other platforms have functions of the same names as CUDA's, and the library does not serve them.
bool isMacroOfOtherPlatform(llvm::StringRef macro);

/// Whether a relative path, such as `hip/atomic.h`, names another platform and not CUDA.
bool isPathOfOtherPlatform(llvm::StringRef path);

} // namespace fencelint
