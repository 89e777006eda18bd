// Reads the text of an `asm` statement into labels, declarations and instructions.

#pragma once

#include "llvm/ADT/StringRef.h"

#include <optional>
#include <string>
#include <vector>

namespace fencelint::ptx {

struct AsmOperand {
  enum class Kind {
    Unreadable, ///< Its part, if it has one, is the start of it.

    Name,    ///< `%0` for one of the statement's operands; else a register or a label, with no `%`.
    Literal, ///< A float's is its bits.
    Not,
    Sum,
    Product,
    Address, ///< In brackets. Any parts after the first are a tensor's coordinates.
    List,    ///< A vector in braces, or the two results of `p|q`.
  };

  Kind kind = Kind::Unreadable;
  std::string name;
  int64_t literal = 0;
  std::vector<AsmOperand> parts;
};

struct Statement {
  enum class Kind { Instruction, Label, Registers };

  Kind kind = Kind::Instruction;
  std::string name; ///< The mnemonic, or the label.
  std::optional<AsmOperand> predicate;
  std::vector<AsmOperand> operands; ///< Or the registers that are declared.
};

/// Never fails: what is not PTX becomes an instruction that no table knows, or an unreadable
/// operand. Comments, scopes and other directives are left out.
std::vector<Statement> readAssembly(llvm::StringRef text);

} // namespace fencelint::ptx
