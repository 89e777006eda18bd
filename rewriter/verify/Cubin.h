// Reads a cubin.

#pragma once

#include "rewriter/verify/MachineCode.h"

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace fencelint {

/// Reads the ELF file that ptxas writes. A section that is not known to be irrelevant is kept.
llvm::Expected<MachineCode> readCubin(llvm::StringRef bytes);

} // namespace fencelint
