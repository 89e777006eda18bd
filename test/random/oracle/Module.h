// Reads the PTX that nvcc writes. Nothing in this folder uses the code that it tests.

#pragma once

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Error.h"

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace fencelint::oracle {

/// Each variable and each parameter's buffer has this many bytes of one flat address space.
inline constexpr int64_t objectSize = 1 << 12;
inline constexpr int64_t parameterBase = 1 << 20;
inline constexpr int64_t globalBase = 2 << 20;
inline constexpr int64_t sharedBase = 3 << 20;
inline constexpr int64_t localBase = 4 << 20;

/// A register, if there is one, plus a constant.
struct Operand {
  std::optional<unsigned> reg;
  int64_t constant = 0;
};

struct Instruction {
  std::string opcode;
  std::vector<std::string> qualifiers;
  std::vector<Operand> operands; ///< A branch's is the index of its target.
  std::optional<unsigned> predicate;
  bool isNegated = false;

  bool has(llvm::StringRef qualifier) const { return llvm::is_contained(qualifiers, qualifier); }
  /// Whether its first operand is a result.
  bool setsRegister() const;
};

struct Kernel {
  std::vector<Instruction> code;
  llvm::StringMap<unsigned> registers;
  /// For each target of a backward branch: the registers whose values may still be read there.
  std::map<size_t, llvm::BitVector> liveAtLoopHead;
};

/// By qualified name. Variables that differ only in their namespace have the same address.
using Module = std::map<std::string, Kernel>;

Module readModule(llvm::StringRef ptx);

} // namespace fencelint::oracle
