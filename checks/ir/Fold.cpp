// What each operator of a term computes.

#include "checks/ir/Terms.h"

#include "llvm/ADT/bit.h"
#include "llvm/Support/MathExtras.h"

namespace fencelint::inline ir {
namespace {

std::optional<double> asFloat(int64_t value, IntType type) {
  if (type.bits == 32)
    return llvm::bit_cast<float>(static_cast<uint32_t>(value));
  return type.bits == 64 ? std::optional(llvm::bit_cast<double>(value)) : std::nullopt;
}

std::optional<int64_t> compare(Op op, IntType type, int64_t a, int64_t b) {
  if (op == Op::Equal)
    return a == b;
  if (op == Op::Less)
    return type.isSigned ? a < b : static_cast<uint64_t>(a) < static_cast<uint64_t>(b);
  std::optional<double> left = asFloat(a, type);
  std::optional<double> right = asFloat(b, type);
  if (!left || !right)
    return std::nullopt;
  return op == Op::FloatEqual ? *left == *right : *left < *right;
}

std::optional<uint64_t> divide(Op op, IntType type, int64_t a, int64_t b) {
  if (b == 0 || (type.isSigned && a == INT64_MIN && b == -1))
    return std::nullopt;
  if (type.isSigned)
    return op == Op::Divide ? a / b : a % b;
  auto left = static_cast<uint64_t>(a);
  auto right = static_cast<uint64_t>(b);
  return op == Op::Divide ? left / right : left % right;
}

std::optional<uint64_t> calculate(Op op, IntType type, int64_t a, int64_t b) {
  auto left = static_cast<uint64_t>(a);
  auto right = static_cast<uint64_t>(b);
  switch (op) {
  case Op::Add:
    return left + right;
  case Op::Multiply:
    return left * right;
  case Op::Divide:
  case Op::Remainder:
    return divide(op, type, a, b);
  case Op::BitAnd:
    return left & right;
  case Op::BitOr:
    return left | right;
  case Op::BitXor:
    return left ^ right;
  case Op::ShiftLeft:
    return right < type.bits ? std::optional(left << right) : std::nullopt;
  case Op::ShiftRight:
    if (right >= type.bits)
      return std::nullopt;
    return type.isSigned ? a >> right : left >> right;
  default:
    return left;
  }
}

} // namespace

int64_t wrap(int64_t value, IntType type) {
  if (type.bits >= 64)
    return value;
  return type.isSigned ? llvm::SignExtend64(value, type.bits)
                       : static_cast<int64_t>(value & llvm::maskTrailingOnes<uint64_t>(type.bits));
}

std::optional<int64_t> fold(Op op, IntType type, int64_t a, int64_t b, int64_t c) {
  if (op == Op::Select)
    return a != 0 ? b : c;
  if (op == Op::Not)
    return a == 0;
  if (op == Op::And || op == Op::Or)
    return op == Op::And ? a != 0 && b != 0 : a != 0 || b != 0;
  if (!isComputed(op) || type.bits > 64)
    return std::nullopt;
  a = wrap(a, type);
  b = wrap(b, type);
  if (isComparison(op))
    return compare(op, type, a, b);
  if (op == Op::Extend)
    return a;
  std::optional<uint64_t> result = calculate(op, type, a, b);
  return result ? std::optional(wrap(static_cast<int64_t>(*result), {type.bits})) : std::nullopt;
}

} // namespace fencelint::inline ir
