#include "checks/ir/Terms.h"

#include "checks/core/Assert.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/MathExtras.h"

namespace fencelint::inline ir {
namespace {

bool commutes(Op op) {
  return llvm::is_contained({Op::Add, Op::Multiply, Op::BitAnd, Op::BitOr, Op::BitXor, Op::Equal,
                             Op::FloatEqual, Op::FloatAdd},
                            op);
}

bool needsSign(Op op) {
  return llvm::is_contained({Op::Divide, Op::Remainder, Op::ShiftRight, Op::Extend, Op::Less}, op);
}

bool isShared(Op op) { return op != Op::None && op != Op::Unknown && op != Op::LoopValue; }

} // namespace

size_t Terms::slotOf(const Term &term) const {
  uint64_t hash = static_cast<uint64_t>(term.op) << 8 | term.type.bits;
  for (uint64_t part :
       {uint64_t{term.a} << 32 | term.b, uint64_t{term.c}, static_cast<uint64_t>(term.value)}) {
    hash = (hash ^ part) * 0x9e3779b97f4a7c15;
    hash ^= hash >> 32;
  }
  size_t slot = hash & (slots.size() - 1);
  while (slots[slot] && list[slots[slot]] != term)
    slot = (slot + 1) & (slots.size() - 1);
  return slot;
}

TermId Terms::append(const Term &term) {
  list.push_back(term);
  bool isIndexed = term.op == Op::Offset || term.op == Op::Element;
  bool inOperand = ofLocal[term.a] || (!isIndexed && ofLocal[term.b]) || ofLocal[term.c];
  ofLocal.push_back(term.op == Op::Local || (inOperand && !isCondition(term.op)));
  return list.size() - 1;
}

TermId Terms::intern(const Term &term) {
  FENCELINT_ASSERT(isShared(term.op), "only a term that its shape identifies is shared");
  FENCELINT_ASSERT(std::max({term.a, term.b, term.c}) < list.size(), "operands are older terms");
  if (list.size() * 2 > slots.size()) {
    slots.assign(llvm::NextPowerOf2(list.size() * 2), 0);
    for (TermId id = 1; id < list.size(); ++id)
      if (isShared(list[id].op))
        slots[slotOf(list[id])] = id;
  }
  TermId &id = slots[slotOf(term)];
  if (!id)
    id = append(term);
  return id;
}

// No older term probed past the slot of a newer one, so emptying the newest first breaks no chain.
void Terms::truncate(size_t size) {
  for (; list.size() > size; list.pop_back())
    if (isShared(list.back().op))
      slots[slotOf(list.back())] = 0;
  ofLocal.resize(list.size());
}

TermId Terms::unknown() { return append({.op = Op::Unknown}); }

TermId Terms::loopValue(int loop, TermId first) {
  return append({.op = Op::LoopValue, .a = first, .value = loop});
}

TermId Terms::unconverted(TermId id) const {
  while (list[id].op == Op::Extend || list[id].op == Op::Truncate)
    id = list[id].a;
  return id;
}

/// Whether a term is the same number in every type of 32 bits or more.
bool Terms::isSmallNatural(TermId id) const {
  Term term = list[id];
  if (term.op == Op::Constant)
    return term.value >= 0 && term.value <= INT32_MAX;
  if (term.op == Op::Divide || term.op == Op::Remainder || term.op == Op::ShiftRight)
    return term.type.bits == 32 && isSmallNatural(term.a) && isSmallNatural(term.b);
  if (term.op == Op::BitAnd)
    return term.type.bits >= 32 && constantOf(term.b) && isSmallNatural(term.b);
  return isCondition(term.op) || (term.op >= Op::ThreadIndex && term.op <= Op::GridSize);
}

TermId Terms::apply(Op op, TermId a, TermId b, IntType type) {
  // One spelling for each meaning: a constant goes second, and a type is as plain as it can be.
  if (commutes(op) && (constantOf(a) || (!constantOf(b) && a > b)))
    std::swap(a, b);
  bool staysSmall = op == Op::Equal || op == Op::Less || op == Op::Divide || op == Op::Remainder;
  if (staysSmall && type.bits >= 32 && isSmallNatural(a) && isSmallNatural(b))
    type = {32};
  type.isSigned |= !needsSign(op);
  if (constantOf(b) && wrap(list[b].value, {type.bits}) != list[b].value)
    b = constant(wrap(list[b].value, {type.bits}));

  if (constantOf(a) && (!b || constantOf(b)))
    if (std::optional<int64_t> value = fold(op, type, list[a].value, list[b].value))
      return constant(*value);
  TermId simple = simplified(op, a, b, type);
  return simple ? simple : intern({op, type, a, b});
}

TermId Terms::simplified(Op op, TermId a, TermId b, IntType type) {
  std::optional<int64_t> right = constantOf(b);
  switch (op) {
  case Op::Add:
    return right == 0 ? a : 0;
  case Op::Multiply:
    return right == 1 ? a : right == 0 ? b : 0;
  case Op::Divide:
    return right == 1 ? a : 0;
  case Op::ShiftLeft:
    // As a product, it is a stride like any other.
    return right || constantOf(a) ? simplifiedBits(op, a, b, type)
                                  : apply(Op::Multiply, a, apply(op, constant(1), b, type), type);
  case Op::Offset:
    return list[a].op == Op::Offset ? make(op, 0, list[a].a, apply(Op::Add, list[a].b, b)) : 0;
  case Op::Element:
    return right >= 0 ? field(a, elementField(*right)) : 0;
  case Op::Extend:
  case Op::Truncate:
    return simplifiedConversion(op, a, type);
  case Op::Equal:
    return simplifiedEquality(a, b, type);
  case Op::Less:
    return right == 1 && isSmallNatural(a) ? apply(Op::Equal, a, constant(0), type) : 0;
  default:
    return isArithmetic(op) ? simplifiedBits(op, a, b, type) : simplifiedLogic(op, a, b);
  }
}

TermId Terms::simplifiedBits(Op op, TermId a, TermId b, IntType type) {
  std::optional<int64_t> right = constantOf(b);
  if (op == Op::ShiftLeft && right >= 0 && *right < std::min<int64_t>(type.bits, 63))
    return apply(Op::Multiply, a, constant(int64_t{1} << *right), type);
  if (right == 0 && op != Op::Remainder)
    return op == Op::BitAnd ? b : a;
  if ((op == Op::BitAnd || op == Op::BitOr) && isCondition(list[a].op) && isCondition(list[b].op))
    return apply(op == Op::BitAnd ? Op::And : Op::Or, a, b);
  return 0;
}

TermId Terms::simplifiedConversion(Op op, TermId a, IntType type) {
  Term inner = list[a];
  if (type.bits >= 64 || isCondition(inner.op) || (type.bits == 32 && isSmallNatural(a)))
    return a;
  if (inner.op != Op::Extend)
    return isArithmetic(inner.op) && inner.type.bits <= type.bits && type.isSigned ? a : 0;
  if (inner.type.bits < type.bits && (type.isSigned || !inner.type.isSigned))
    return a;
  return op == Op::Truncate && inner.type.bits == type.bits ? inner.a : 0;
}

TermId Terms::simplifiedEquality(TermId a, TermId b, IntType type) {
  Term left = list[a];
  Term other = list[b];
  std::optional<int64_t> right = constantOf(b);
  if (isCondition(left.op) && (right == 0 || right == 1))
    return right == 1 ? a : apply(Op::Not, a);
  if (left.op == Op::BitXor && left.type.bits == type.bits && right == 0)
    return apply(Op::Equal, left.a, left.b, type);
  // Promotion to `int` changes no equality, and would hide what is compared.
  if (left.op != Op::Extend || left.type.bits >= type.bits)
    return 0;
  if (other.op == Op::Extend && other.type == left.type)
    return apply(Op::Equal, left.a, other.a, left.type);
  if (!right)
    return 0;
  return wrap(*right, left.type) == *right ? apply(Op::Equal, left.a, b, left.type) : constant(0);
}

TermId Terms::simplifiedLogic(Op op, TermId a, TermId b) {
  if (op == Op::Not)
    return constantOf(a) ? constant(list[a].value == 0) : list[a].op == Op::Not ? list[a].a : 0;
  if (op != Op::And && op != Op::Or)
    return 0;
  bool decisive = op == Op::Or;
  for (auto [one, other] : {std::pair(a, b), std::pair(b, a)}) {
    if (constantOf(one))
      return (list[one].value != 0) == decisive ? one : other;
    if (list[one].op == Op::Not && list[one].a == other)
      return constant(decisive);
  }
  return a == b ? a : 0;
}

TermId Terms::convert(TermId a, IntType from, IntType to) {
  if (from.bits == to.bits)
    return a;
  return from.bits < to.bits ? apply(Op::Extend, a, 0, from) : apply(Op::Truncate, a, 0, to);
}

TermId Terms::truth(TermId a, IntType type) {
  return isCondition(list[a].op) ? a : apply(Op::Not, apply(Op::Equal, a, constant(0), type));
}

TermId Terms::lane() {
  return apply(Op::Remainder, make(Op::ThreadIndex, allDimensions), constant(warpSize),
               unsignedType);
}

TermId Terms::select(TermId condition, TermId a, TermId b) {
  if (a == b || !a || !b)
    return a ? a : b;
  if (constantOf(condition))
    return list[condition].value != 0 ? a : b;
  return make(Op::Select, 0, condition, a, b);
}

TermId Terms::field(TermId aggregate, int64_t field) {
  for (; list[aggregate].op == Op::Update; aggregate = list[aggregate].a) {
    if (list[aggregate].value == field)
      return list[aggregate].b;
    // A structure that is written as an array, through another type, may have any member replaced.
    if (field >= 0 && list[aggregate].value < 0)
      break;
    // A store to an element that is not known may have replaced any that was set before it.
    if (field < 0 && list[aggregate].value == anyElement)
      return make(Op::Element, 0, aggregate, constant(elementField(field)));
  }
  if (constantOf(aggregate))
    return aggregate;
  if (field < anyElement)
    return make(Op::Element, 0, aggregate, constant(elementField(field)));
  return make(Op::Field, field, aggregate);
}

TermId Terms::updated(TermId aggregate, int64_t field, TermId value) {
  llvm::SmallVector<TermId, 16> newer;
  TermId older = aggregate;
  for (; list[older].op == Op::Update && list[older].value != field; older = list[older].a)
    newer.push_back(older);
  if (list[older].op == Op::Update) {
    aggregate = list[older].a;
    for (TermId kept : llvm::reverse(newer))
      aggregate = make(Op::Update, list[kept].value, aggregate, list[kept].b);
  }
  return make(Op::Update, field, aggregate, value);
}

TermId Terms::guarded(TermId guard, TermId condition) {
  return constantOf(condition) ? guard : make(Op::Guard, list[guard].value + 1, guard, condition);
}

TermId Terms::commonGuard(TermId a, TermId b) const {
  while (a != b) {
    TermId &deeper = list[a].value > list[b].value ? a : b;
    deeper = list[deeper].a;
  }
  return a;
}

TermId Terms::conditionsBeyond(TermId guard, TermId base) {
  TermId all = constant(1);
  for (; list[guard].value > list[base].value; guard = list[guard].a)
    all = apply(Op::And, list[guard].b, all);
  return all;
}

} // namespace fencelint::inline ir
