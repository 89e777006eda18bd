#include "checks/cuda/Arithmetic.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSwitch.h"

namespace fencelint::cuda {
namespace {

using llvm::StringRef;
using Kind = ptx::DataType::Kind;

IntType intType(ptx::DataType type) {
  return type.kind == Kind::Predicate
             ? boolType
             : IntType{static_cast<uint8_t>(type.bits), type.kind == Kind::Signed};
}

TermId compare(StringRef test, TermId a, TermId b, ptx::DataType type, Terms &terms) {
  bool isFloat = type.kind == Kind::Float;
  bool isEquality = test == "eq" || test == "ne";
  if (llvm::is_contained({"gt", "hi", "le", "ls"}, test))
    std::swap(a, b);
  else if (!isEquality && !llvm::is_contained({"lt", "lo", "ge", "hs"}, test))
    return 0;
  Op equal = isFloat ? Op::FloatEqual : Op::Equal;
  Op less = isFloat ? Op::FloatLess : Op::Less;
  TermId result = terms.apply(isEquality ? equal : less, a, b, intType(type));
  return llvm::is_contained({"ne", "le", "ls", "ge", "hs"}, test) ? terms.apply(Op::Not, result)
                                                                  : result;
}

TermId computeInteger(const ptx::Mnemonic &mnemonic, llvm::ArrayRef<TermId> operands, IntType type,
                      Terms &terms) {
  StringRef opcode = mnemonic.opcode();
  TermId a = operands[0];
  if (operands.size() == 1) {
    if (opcode == "not")
      return terms.apply(Op::BitXor, a, terms.constant(-1), type);
    return opcode == "neg" ? terms.negative(a, type) : 0;
  }
  TermId b = opcode == "sub" ? terms.negative(operands[1], type) : operands[1];
  if (mnemonic.has("wide")) {
    IntType wide{static_cast<uint8_t>(type.bits * 2), type.isSigned};
    a = terms.convert(a, type, wide);
    b = terms.convert(b, type, wide);
    type = wide;
  }
  if (opcode == "shl" || opcode == "shr")
    b = terms.convert(b, unsignedType, type);
  Op op = llvm::StringSwitch<Op>(opcode)
              .Cases({"add", "sub"}, Op::Add)
              .Cases({"mul", "mad"}, Op::Multiply)
              .Case("div", Op::Divide)
              .Case("rem", Op::Remainder)
              .Case("and", Op::BitAnd)
              .Case("or", Op::BitOr)
              .Case("xor", Op::BitXor)
              .Case("shl", Op::ShiftLeft)
              .Case("shr", Op::ShiftRight)
              .Default(Op::None);
  TermId result = op == Op::None ? 0 : terms.apply(op, a, b, type);
  return result && operands.size() == 3 ? terms.apply(Op::Add, result, operands[2], type) : result;
}

} // namespace

TermId compute(const ptx::Mnemonic &mnemonic, llvm::ArrayRef<TermId> operands, Terms &terms) {
  StringRef opcode = mnemonic.opcode();
  llvm::SmallVector<ptx::DataType, 2> types = mnemonic.types();
  if (operands.empty() || types.empty() || mnemonic.has("sat") ||
      llvm::any_of(mnemonic.qualifiers(), [](StringRef word) { return word.ends_with("x2"); }))
    return 0;
  if (opcode == "mov" || opcode == "cvta")
    return operands[0];
  if (opcode == "selp" && operands.size() == 3)
    return terms.select(terms.truth(operands[2]), operands[0], operands[1]);
  if (opcode == "setp" && operands.size() == 2)
    return compare(mnemonic.qualifiers().front(), operands[0], operands[1], types[0], terms);
  if (mnemonic.has("hi") ||
      llvm::any_of(types, [](ptx::DataType type) { return type.kind == Kind::Float; }))
    return 0;
  if (opcode == "cvt" && types.size() == 2)
    return terms.convert(operands[0], intType(types[1]), intType(types[0]));
  if (opcode == "not" && types[0].kind == Kind::Predicate)
    return terms.apply(Op::Not, terms.truth(operands[0]));
  return computeInteger(mnemonic, operands, intType(types[0]), terms);
}

} // namespace fencelint::cuda
