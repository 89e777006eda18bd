// Reads the opcode of a litmus test's instruction.

#pragma once

#include "checks/ptx/Program.h"

#include "llvm/Support/Error.h"

namespace fencelint::ptx {

/// An access, fence or barrier such as `atom.acquire.gpu.add`, without its operands. As in PTX,
/// qualifiers come in any order, and `atom`, `red` and `fence` have defaults.
llvm::Expected<Instruction> readOpcode(llvm::StringRef opcode);

} // namespace fencelint::ptx
