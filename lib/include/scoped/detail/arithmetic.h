// The operations: which kinds of type have each one, and what it stores. All work on bits.

#ifndef _SCOPED_DETAIL_ARITHMETIC_H
#define _SCOPED_DETAIL_ARITHMETIC_H

#include "floats.h"

namespace scoped {
namespace __detail {

template <class _Number, __kind _Kind = __sort<_Number>::__kind_of> struct __arithmetic {
  using _Word = __word<_Number>;

  static _SCOPED_INLINE _Word __sum(_Word __a, _Word __b) { return static_cast<_Word>(__a + __b); }
  static _SCOPED_INLINE _Word __negated(_Word __a) { return static_cast<_Word>(0 - __a); }
  static _SCOPED_INLINE bool __is_nan(_Word) { return false; }
  static _SCOPED_INLINE _Number __rank(_Word __a) { return static_cast<_Number>(__a); }
};

template <class _Float> struct __arithmetic<_Float, __float_kind> : __format<_Float> {
  using _Word = __word<_Float>;
  static constexpr _Word __sign_bit = static_cast<_Word>(__format<_Float>::__sign);

  static _SCOPED_INLINE _Word __sum(_Word __a, _Word __b) {
    return __detail::__float_sum<_Float>(__a, __b);
  }
  static _SCOPED_INLINE _Word __negated(_Word __a) { return static_cast<_Word>(__a ^ __sign_bit); }
  /// Ranks are ordered as the numbers are, with -0 below +0.
  static _SCOPED_INLINE _Word __rank(_Word __a) {
    return static_cast<_Word>(__a & __sign_bit ? ~__a : __a | __sign_bit);
  }
};

enum : unsigned {
  __integer_kinds = __signed_kind | __unsigned_kind,
  __summed_kinds = __integer_kinds | __float_kind | __pointer_kind,
  __bitwise_kinds = __integer_kinds | __discrete_kind,
  __ordered_kinds = __summed_kinds | __discrete_kind,
  __all_kinds = __ordered_kinds | __opaque_kind,
};

#define _SCOPED_OPERATION(_Name, _Kinds, ...)                                                      \
  struct _Name {                                                                                   \
    static constexpr unsigned __kinds = _Kinds;                                                    \
    template <class _Math, class _Word>                                                            \
    static _SCOPED_INLINE _Word __next(_Word __old, _Word __operand) {                             \
      return static_cast<_Word>(__VA_ARGS__);                                                      \
    }                                                                                              \
  }

/// Whether `__operand` replaces `__old`, given that it does so by rank. A NaN loses to a number.
template <class _Math, class _Word>
_SCOPED_INLINE bool __wins(_Word __old, _Word __operand, bool __by_rank) {
  return !_Math::__is_nan(__operand) && (__by_rank || _Math::__is_nan(__old));
}

_SCOPED_OPERATION(__op_exchange, __all_kinds, static_cast<void>(__old), __operand);
_SCOPED_OPERATION(__op_add, __summed_kinds, _Math::__sum(__old, __operand));
_SCOPED_OPERATION(__op_sub, __summed_kinds, _Math::__sum(__old, _Math::__negated(__operand)));
_SCOPED_OPERATION(__op_and, __bitwise_kinds, __old &__operand);
_SCOPED_OPERATION(__op_or, __bitwise_kinds, __old | __operand);
_SCOPED_OPERATION(__op_xor, __bitwise_kinds, __old ^ __operand);
_SCOPED_OPERATION(__op_min, __ordered_kinds,
                  __detail::__wins<_Math>(__old, __operand,
                                          _Math::__rank(__operand) < _Math::__rank(__old))
                      ? __operand
                      : __old);
_SCOPED_OPERATION(__op_max, __ordered_kinds,
                  __detail::__wins<_Math>(__old, __operand,
                                          _Math::__rank(__old) < _Math::__rank(__operand))
                      ? __operand
                      : __old);
_SCOPED_OPERATION(__op_inc, __unsigned_kind, __old >= __operand ? 0U : __old + 1U);
_SCOPED_OPERATION(__op_dec, __unsigned_kind,
                  __old == 0 || __old > __operand ? __operand : __old - 1U);

#undef _SCOPED_OPERATION

/// Maps the old bits of a `_Number` to the new ones, element by element.
template <class _Operation, class _Number> struct __combination {
  __elements<_Number> __operand;

  _SCOPED_INLINE explicit __combination(const _Number &__given)
      : __operand(__detail::__cast_bits<__elements<_Number>>(__given)) {}

  _SCOPED_INLINE __word<_Number> operator()(__word<_Number> __old) const {
    auto __result = __detail::__cast_bits<__elements<_Number>>(__old);
    for (unsigned __i = 0; __i != __elements<_Number>::__count; ++__i)
      __result.__at[__i] = _Operation::template __next<__arithmetic<__element_of<_Number>>>(
          __result.__at[__i], __operand.__at[__i]);
    return __detail::__bits(__result);
  }
};

template <class _Number> _SCOPED_INLINE _Number __negated(const _Number &__number) {
  auto __result = __detail::__cast_bits<__elements<_Number>>(__number);
  for (auto &__element : __result.__at)
    __element = __arithmetic<__element_of<_Number>>::__negated(__element);
  return __detail::__cast_bits<_Number>(__result);
}

} // namespace __detail
} // namespace scoped

#endif
