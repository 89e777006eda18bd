#include "checks/ir/Terms.h"

namespace fencelint::inline ir {
namespace {

std::optional<int64_t> fold(Op op, int64_t a, int64_t b) {
  switch (op) {
  case Op::Add:
    return static_cast<int64_t>(static_cast<uint64_t>(a) + static_cast<uint64_t>(b));
  case Op::Multiply:
    return static_cast<int64_t>(static_cast<uint64_t>(a) * static_cast<uint64_t>(b));
  case Op::Divide:
    return b > 0 ? std::optional(a / b) : std::nullopt;
  case Op::Remainder:
    return a >= 0 && b > 0 ? std::optional(a % b) : std::nullopt;
  case Op::Equal:
  case Op::FloatEqual:
    // Terms have no width, so -1 and 0xffffffff must compare equal.
    return static_cast<uint32_t>(a) == static_cast<uint32_t>(b);
  case Op::Less:
    return a < b;
  default:
    return std::nullopt;
  }
}

bool commutes(Op op) {
  return op == Op::Add || op == Op::Multiply || op == Op::Equal || op == Op::FloatEqual;
}

} // namespace

bool isCondition(Op op) { return op >= Op::Equal && op <= Op::Guard; }

std::optional<int64_t> Terms::constantOf(TermId id) const {
  return list[id].op == Op::Constant ? std::optional(list[id].value) : std::nullopt;
}

TermId Terms::make(Op op, int64_t value, TermId a, TermId b, TermId c) {
  auto [entry, isNew] = ids.try_emplace({static_cast<unsigned>(op), value, a, b, c}, list.size());
  if (isNew)
    list.push_back({op, value, a, b, c});
  return entry->second;
}

TermId Terms::loopValue(int loop, TermId first) {
  list.push_back({Op::LoopValue, loop, first});
  return list.size() - 1;
}

TermId Terms::apply(Op op, TermId a, TermId b) {
  // A constant goes second.
  if (commutes(op) && (constantOf(a) || (!constantOf(b) && a > b)))
    std::swap(a, b);
  if (constantOf(a) && constantOf(b))
    if (std::optional<int64_t> value = fold(op, list[a].value, list[b].value))
      return constant(*value);
  TermId simple = simplified(op, a, b);
  return simple ? simple : make(op, 0, a, b);
}

TermId Terms::simplified(Op op, TermId a, TermId b) {
  std::optional<int64_t> right = constantOf(b);
  switch (op) {
  case Op::Add:
    return right == 0 ? a : 0;
  case Op::Multiply:
    return right == 1 ? a : right == 0 ? b : 0;
  case Op::Offset:
    return list[a].op == Op::Offset ? make(op, 0, list[a].a, apply(Op::Add, list[a].b, b)) : 0;
  case Op::Element:
    return right >= 0 ? field(a, elementField(*right)) : 0;
  case Op::Equal:
    if (isCondition(list[a].op) && (right == 0 || right == 1))
      return right == 1 ? a : apply(Op::Not, a);
    return 0;
  case Op::Less:
    return right == 1 && (list[a].op == Op::ThreadIndex || list[a].op == Op::Lane)
               ? apply(Op::Equal, a, constant(0))
               : 0;
  default:
    return simplifiedLogic(op, a, b);
  }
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

TermId Terms::truth(TermId a) {
  return isCondition(list[a].op) ? a : apply(Op::Not, apply(Op::Equal, a, constant(0)));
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
    // Elements that were filled by a loop are alike, but not the same.
    if (field < 0 && list[aggregate].value == anyElement)
      return make(Op::Element, 0, make(Op::Update, anyElement, 0, list[aggregate].b),
                  constant(elementField(field)));
  }
  Term whole = list[aggregate];
  if (whole.op == Op::Constant)
    return aggregate;
  if (whole.op == Op::Select && (list[whole.b].op == Op::Update || list[whole.c].op == Op::Update))
    return select(whole.a, this->field(whole.b, field), this->field(whole.c, field));
  if (field < anyElement)
    return make(Op::Element, 0, aggregate, constant(elementField(field)));
  return make(Op::Field, field, aggregate);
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
