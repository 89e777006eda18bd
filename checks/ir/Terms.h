// Symbolic values and addresses, of which equal ones share an id.

#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

namespace fencelint::inline ir {

/// Names a term. 0 is no term.
using TermId = unsigned;

/// How an operator reads its operands. A term is like a 64-bit register: an operator looks at the
/// low `bits` of each operand, and sign-extends its result from as many. A condition is 0 or 1.
struct IntType {
  uint8_t bits = 64;
  bool isSigned = true;

  bool operator==(const IntType &) const = default;
};

inline constexpr IntType boolType{8, false};
inline constexpr IntType unsignedType{32, false};

/// In place of x, y or z: the rank or the size over all three.
inline constexpr int64_t allDimensions = 3;
inline constexpr int64_t warpSize = 32;

enum class Op : uint8_t {
  None,
  Constant,    ///< A float's is its bits.
  Unknown,     ///< Equal to nothing else.
  Parameter,   ///< An entry point's argument; `value` is its symbol.
  ThreadIndex, ///< `value` is the dimension.
  BlockIndex,
  BlockSize,
  GridSize,
  Read,      ///< What access `value` returned.
  LoopValue, ///< A variable at the head of loop `value`: first `a`, then `b`.
  Iteration, ///< How many times loop `value` has gone round.
  Distance,  ///< How far `a` has moved from where it started, by steps that are not known.
  Spread,    ///< Other threads' `a`, by a shuffle or a vote; `value` holds `SpreadTrait`s.
  Group,     ///< A cooperative group of `a` threads; of the whole block if there is no `a`.
  Free,      ///< In a formula: variable `value`, which is below the constant `a` if there is one.

  // From here to `Or`, `fold` computes them.
  Select, ///< `a ? b : c`
  Add,
  Multiply,
  Divide,
  Remainder,
  BitAnd,
  BitOr,
  BitXor,
  ShiftLeft,
  ShiftRight,
  Extend,   ///< `a`, which is of this term's type, as a wider integer.
  Truncate, ///< `a` as a narrower integer, of this term's type.
  Equal,
  FloatEqual,
  Less,
  FloatLess,
  Not,
  And,
  Or,

  Guard, ///< The conditions under which code runs: `a`'s, then `b`. `value` counts them.
  FloatAdd,
  Other, ///< Some function, numbered `value`, of `a` and `b`.

  Local,    ///< The address of a thread's own object.
  Variable, ///< The address of a variable in memory; `value` is its symbol.
  Member,   ///< The address of field `value` in `*a`.
  Offset,   ///< The address `b` bytes beyond `a`.
  Loaded,   ///< Whatever is stored at address `a`.

  Field,   ///< Field `value` of the aggregate `a`.
  Element, ///< What lies `b` bytes into the array `a`.
  Update,  ///< The aggregate `a` with field `value` set to `b`.
};

enum SpreadTrait : int64_t {
  BlockAgrees = 1,
  Combined = 2, ///< It is made of all their values, as a count is, so only zero tells of each.
};

/// Its operands are older terms, except for the `b` of a `LoopValue`.
struct Term {
  Op op = Op::None;
  IntType type;
  TermId a = 0;
  TermId b = 0;
  TermId c = 0;
  int64_t value = 0;

  bool operator==(const Term &) const = default;
};

inline bool isComputed(Op op) { return op >= Op::Select && op <= Op::Or; }
inline bool isArithmetic(Op op) { return op >= Op::Add && op <= Op::Truncate; }
inline bool isComparison(Op op) { return op >= Op::Equal && op <= Op::FloatLess; }
inline bool isCondition(Op op) { return op >= Op::Equal && op <= Op::Guard; }

/// The number that the low bits of `value` stand for in a type.
int64_t wrap(int64_t value, IntType type);

/// An operator's result. Nothing where it is undefined, as after a division by zero.
std::optional<int64_t> fold(Op op, IntType type, int64_t a, int64_t b, int64_t c = 0);

/// An array's elements are numbered like fields, below zero and by their offset in bytes.
inline constexpr int64_t anyElement = -1;
constexpr int64_t elementField(int64_t offset) { return -2 - offset; }

/// Symbolic values. Terms of the same shape have the same id, and constants are folded.
class Terms {
public:
  Terms() : list(1), ofLocal(1), slots(64) {}

  Term operator[](TermId id) const { return list[id]; }
  size_t size() const { return list.size(); }
  std::optional<int64_t> constantOf(TermId id) const {
    return list[id].op == Op::Constant ? std::optional(list[id].value) : std::nullopt;
  }
  /// Whether a term may be, or hold, an address in one of the thread's own objects.
  bool mentionsLocal(TermId id) const { return ofLocal[id]; }
  /// Without any widening or narrowing around it.
  TermId unconverted(TermId id) const;

  TermId make(Op op, int64_t value = 0, TermId a = 0, TermId b = 0, TermId c = 0) {
    return intern({op, {}, a, b, c, value});
  }
  TermId constant(int64_t value) { return make(Op::Constant, value); }
  TermId unknown();
  TermId loopValue(int loop, TermId first);
  void setNextValue(TermId loopValue, TermId next) { list[loopValue].b = next; }

  /// For `Add` to `Or`, `FloatAdd`, `Offset` and `Element`. The default type is an offset's.
  TermId apply(Op op, TermId a, TermId b = 0, IntType type = {});
  TermId negative(TermId a, IntType type = {}) {
    return apply(Op::Multiply, a, constant(-1), type);
  }
  TermId convert(TermId a, IntType from, IntType to);
  /// `a != 0`
  TermId truth(TermId a, IntType type = boolType);
  TermId lane();
  TermId select(TermId condition, TermId a, TermId b);
  TermId field(TermId aggregate, int64_t field);
  TermId updated(TermId aggregate, int64_t field, TermId value);

  TermId guarded(TermId guard, TermId condition);
  TermId commonGuard(TermId a, TermId b) const;
  /// The conditions that `guard` adds to `base`, as one.
  TermId conditionsBeyond(TermId guard, TermId base);

  /// Forgets all but the oldest terms.
  void truncate(size_t size);

private:
  TermId append(const Term &term);
  TermId intern(const Term &term);
  size_t slotOf(const Term &term) const;
  bool isSmallNatural(TermId id) const;
  TermId simplified(Op op, TermId a, TermId b, IntType type);
  TermId simplifiedBits(Op op, TermId a, TermId b, IntType type);
  TermId simplifiedConversion(Op op, TermId a, IntType type);
  TermId simplifiedEquality(TermId a, TermId b, IntType type);
  TermId simplifiedLogic(Op op, TermId a, TermId b);

  std::vector<Term> list;
  std::vector<bool> ofLocal;
  /// A hash table of ids, with linear probing. It is a sixth the size of a map from whole terms,
  /// and lowering spends most of its time here.
  std::vector<TermId> slots;
};

} // namespace fencelint::inline ir
