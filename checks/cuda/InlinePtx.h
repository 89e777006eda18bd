// What the instructions of an `asm` statement do to memory.

#pragma once

#include "checks/ir/EventGraph.h"

#include "llvm/ADT/StringRef.h"

namespace fencelint::cuda {

/// A PTX instruction that bears on ordering. Operands are the numbers of the `asm` statement's.
struct PtxInstruction {
  Event event;
  std::optional<unsigned> result;
  std::optional<unsigned> address;
  std::optional<unsigned> value;
  std::optional<unsigned> expected;
  std::optional<int64_t> literalValue;
  std::optional<int64_t> literalExpected;
  Term specialRegister; ///< What a `mov` puts in `result`.
};

std::vector<PtxInstruction> readInlinePtx(llvm::StringRef text);

} // namespace fencelint::cuda
