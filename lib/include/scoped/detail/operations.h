// Finds the cheapest way to do a read-modify-write with what the back end has.

#ifndef _SCOPED_DETAIL_OPERATIONS_H
#define _SCOPED_DETAIL_OPERATIONS_H

#include "retry.h"

namespace scoped {
namespace __detail {

template <class _Operation, class _Scope, class _Number, class = _Number>
struct __has_native : __flag<false> {};
template <class _Operation, class _Scope, class _Number>
struct __has_native<_Operation, _Scope, _Number,
                    decltype(__detail::__native(_Operation(), relaxed, _Scope(),
                                                static_cast<_Number *>(nullptr),
                                                *static_cast<_Number *>(nullptr)))> : __flag<true> {
};

enum class __route { __native, __as_word, __as_addition, __by_element, __as_integer, __retry };

template <class _Operation, class _Scope, class _Number> struct __best_route {
  static constexpr bool __is_float = __sort<_Number>::__kind_of == __float_kind;
  static constexpr bool __is_single = !__is_vector<_Number>::__value;
  static constexpr bool __compares = __one_of<_Operation, __op_min, __op_max>::__value;
  static constexpr bool __word_has_it = __has_native<_Operation, _Scope, __word<_Number>>::__value;

  static constexpr __route __value =
      __has_native<_Operation, _Scope, _Number>::__value           ? __route::__native
      : __one_of<_Operation, __op_sub>::__value                    ? __route::__as_addition
      : !__is_single && sizeof(__element_of<_Number>) >= 4         ? __route::__by_element
      : __is_single && __word_has_it && !__is_float && !__compares ? __route::__as_word
      : __is_single && __word_has_it && __is_float && __compares   ? __route::__as_integer
                                                                   : __route::__retry;
};

template <__route _Route> struct __way;

template <class _Operation, class _Order, class _Scope, class _Number>
_SCOPED_INLINE _Number __perform(_Operation __operation, _Order __order, _Scope __scope,
                                 _Number *__address, _Number __operand) {
  using _Way = __way<__best_route<_Operation, _Scope, _Number>::__value>;
  return _Way::__apply(__operation, __order, __scope, __address, __operand);
}

/// The same, on the bits of a `_Tp` taken as a `_Number`.
template <class _Number, class _Operation, class _Order, class _Scope, class _Tp, class _Operand>
_SCOPED_INLINE _Tp __perform_as(_Operation __operation, _Order __order, _Scope __scope,
                                _Tp *__address, const _Operand &__operand) {
  return __detail::__cast_bits<_Tp>(__detail::__perform(
      __operation, __order, __scope, static_cast<_Number *>(static_cast<void *>(__address)),
      __detail::__cast_bits<_Number>(__operand)));
}

#define _SCOPED_APPLY                                                                              \
  template <class _Operation, class _Order, class _Scope, class _Number>                           \
  static _SCOPED_INLINE _Number __apply(_Operation, _Order __order, _Scope __scope,                \
                                        _Number *__address, _Number __operand)

template <> struct __way<__route::__native> {
  _SCOPED_APPLY { return __detail::__native(_Operation(), __order, __scope, __address, __operand); }
};

template <> struct __way<__route::__as_word> {
  _SCOPED_APPLY {
    return __detail::__perform_as<__word<_Number>>(_Operation(), __order, __scope, __address,
                                                   __operand);
  }
};

template <> struct __way<__route::__as_addition> {
  _SCOPED_APPLY {
    return __detail::__perform(__op_add(), __order, __scope, __address,
                               __detail::__negated(__operand));
  }
};

/// The native vector addition is atomic only for each element, so this is no weaker.
template <> struct __way<__route::__by_element> {
  _SCOPED_APPLY {
    auto __parts = __detail::__cast_bits<__elements<_Number>>(__operand);
    auto *__target = __detail::__pointer_as<__word<__element_of<_Number>>>(__address);
    for (auto &__part : __parts.__at)
      __part = __detail::__perform_as<__element_of<_Number>>(_Operation(), __order, __scope,
                                                             __target++, __part);
    return __detail::__cast_bits<_Number>(__parts);
  }
};

template <> struct __way<__route::__retry> {
  _SCOPED_APPLY {
    return __detail::__cast_bits<_Number>(__swapper<__word<_Number>>::__update(
        __order, __scope, __detail::__pointer_as<__word<_Number>>(__address),
        __combination<_Operation, _Number>(__operand)));
  }
};

/// Positive floats are ordered as signed integers are, and negative ones as unsigned integers in
/// reverse. A NaN of one sign beats every number that way; it is then unchanged, and the loop runs.
template <> struct __way<__route::__as_integer> {
  _SCOPED_APPLY {
    using _Math = __arithmetic<_Number>;
    using _Word = __word<_Number>;
    using _Signed = typename __signed_of_size<sizeof(_Number)>::__type;
    constexpr bool __is_min = __one_of<_Operation, __op_min>::__value;
    _Word *const __target = __detail::__pointer_as<_Word>(__address);
    const _Word __given = __detail::__bits(__operand);
    if (!_Math::__is_nan(__given)) {
      const _Word __old =
          __given & _Math::__sign_bit
              ? __detail::__perform(__if<__is_min, __op_max, __op_min>(), __order, __scope,
                                    __target, __given)
              : __detail::__perform_as<_Signed>(_Operation(), __order, __scope, __target, __given);
      if (!_Math::__is_nan(__old) || ((__old & _Math::__sign_bit) != 0) != __is_min)
        return __detail::__cast_bits<_Number>(__old);
    }
    return __way<__route::__retry>::__apply(_Operation(), __order, __scope, __address, __operand);
  }
};

#undef _SCOPED_APPLY

} // namespace __detail
} // namespace scoped

#endif
