// Symbolic values and addresses, of which equal ones share an id.

#pragma once

#include "llvm/ADT/DenseMap.h"

#include <cstdint>
#include <optional>
#include <vector>

namespace fencelint::inline ir {

/// Names a term. 0 is no term.
using TermId = unsigned;

enum class Op : unsigned {
  None,
  Constant,
  Unknown,     ///< Equal to nothing else.
  Parameter,   ///< An entry point's argument; `value` is its symbol.
  ThreadIndex, ///< `value` is the dimension.
  BlockIndex,
  Lane,
  BlockSize,
  GridSize,
  Read,      ///< What access `value` returned.
  LoopValue, ///< A variable at the head of loop `value`: first `a`, then `b`.
  Steps,     ///< Some multiple of `a`.
  Select,    ///< `a ? b : c`
  Spread,    ///< Another thread's `a`, by a shuffle or a vote; `value` is 1 if the block agrees.
  Add,
  Multiply,
  Divide,
  Remainder,
  Equal,
  FloatEqual,
  Less,
  Not,
  And,
  Or,
  Guard, ///< The conditions under which code runs: `a`'s, then `b`. `value` counts them.
  Other, ///< Some function, numbered `value`, of `a` and `b`.

  Local,    ///< The address of a thread's own object.
  Variable, ///< The address of a variable in memory; `value` is its symbol.
  Member,   ///< The address of field `value` in `*a`.
  Offset,   ///< `a + b` for a pointer `a`.
  Loaded,   ///< Whatever pointer is stored at place `a`.

  Field,   ///< Field `value` of the aggregate `a`.
  Element, ///< `a[b]` of the array `a`.
  Update,  ///< The aggregate `a` with field `value` set to `b`.
};

struct Term {
  Op op = Op::None;
  int64_t value = 0;
  TermId a = 0;
  TermId b = 0;
  TermId c = 0;
};

/// An array's elements are numbered like fields, below zero.
inline constexpr int64_t anyElement = -1;
constexpr int64_t elementField(int64_t index) { return -2 - index; }

/// Symbolic values. Terms of the same shape have the same id, and constants are folded.
class Terms {
public:
  Terms() : list(1) {}

  Term operator[](TermId id) const { return list[id]; }
  size_t size() const { return list.size(); }
  std::optional<int64_t> constantOf(TermId id) const;

  TermId make(Op op, int64_t value = 0, TermId a = 0, TermId b = 0, TermId c = 0);
  TermId constant(int64_t value) { return make(Op::Constant, value); }
  TermId unknown() { return make(Op::Unknown, static_cast<int64_t>(list.size())); }
  TermId loopValue(int loop, TermId first);
  void setNextValue(TermId loopValue, TermId next) { list[loopValue].b = next; }

  /// For `Add` to `Or`, `Offset` and `Element`.
  TermId apply(Op op, TermId a, TermId b = 0);
  TermId negative(TermId a) { return apply(Op::Multiply, constant(-1), a); }
  /// `a != 0`
  TermId truth(TermId a);
  TermId select(TermId condition, TermId a, TermId b);
  TermId field(TermId aggregate, int64_t field);

  TermId guarded(TermId guard, TermId condition);
  TermId commonGuard(TermId a, TermId b) const;
  /// The conditions that `guard` adds to `base`, as one.
  TermId conditionsBeyond(TermId guard, TermId base);

private:
  TermId simplified(Op op, TermId a, TermId b);
  TermId simplifiedLogic(Op op, TermId a, TermId b);

  std::vector<Term> list;
  llvm::DenseMap<std::tuple<unsigned, int64_t, TermId, TermId, TermId>, TermId> ids;
};

bool isCondition(Op op);

} // namespace fencelint::inline ir
