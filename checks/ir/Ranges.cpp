#include "checks/ir/Ranges.h"

#include "checks/ir/Evaluator.h"

#include <map>

namespace fencelint::inline ir {
namespace {

Range combine(const Term &term, const Range &a, const Range &b) {
  bool isSigned = term.type.isSigned;
  switch (term.op) {
  case Op::Add:
    return a.add(b);
  case Op::Multiply:
    return a.multiply(b);
  case Op::Divide:
    return isSigned ? a.sdiv(b) : a.udiv(b);
  case Op::Remainder:
    return isSigned ? a.srem(b) : a.urem(b);
  case Op::BitAnd:
    return a.binaryAnd(b);
  case Op::BitOr:
    return a.binaryOr(b);
  case Op::BitXor:
    return a.binaryXor(b);
  case Op::ShiftLeft:
    return a.shl(b);
  case Op::ShiftRight:
    return isSigned ? a.ashr(b) : a.lshr(b);
  default:
    return a;
  }
}

} // namespace

Range rangeOf(const Terms &terms, TermId root, llvm::function_ref<Range(const Term &)> ofLeaf) {
  std::map<TermId, Range> known{{0, anyValue()}};
  auto compute = [&](const Term &term) {
    if (!isComputed(term.op))
      return term.op == Op::Constant ? exactly(term.value) : ofLeaf(term);
    if (term.op == Op::Select)
      return known.at(term.b).unionWith(known.at(term.c));
    if (isCondition(term.op) || term.type.bits > 64)
      return isCondition(term.op) ? below(2) : anyValue();
    Range result = combine(term, known.at(term.a).sextOrTrunc(term.type.bits),
                           known.at(term.b).sextOrTrunc(term.type.bits));
    if (result.isEmptySet())
      return anyValue();
    return term.op == Op::Extend && !term.type.isSigned ? result.zextOrTrunc(64)
                                                        : result.sextOrTrunc(64);
  };
  Evaluator evaluator(terms, root);
  for (TermId part : evaluator.parts())
    known.emplace(part, compute(terms[part]));
  return known.at(root);
}

} // namespace fencelint::inline ir
