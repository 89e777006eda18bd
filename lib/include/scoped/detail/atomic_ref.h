// scoped::atomic_ref.

#ifndef _SCOPED_DETAIL_ATOMIC_REF_H
#define _SCOPED_DETAIL_ATOMIC_REF_H

#include "checks.h"

namespace scoped {

/// Atomic access to an ordinary object, among the threads in `_Scope`. On a GPU the object has to
/// be in global or shared memory. Every read-modify-write returns the value that it held before.
template <class _Tp, class _Scope = __detail::__omitted> class atomic_ref {
  template <class _Operation, class _Order, class _Effective = _Order>
  using _Access = __detail::__checked_access<_Operation, _Tp, _Order, _Scope, _Effective>;

public:
  using value_type = __detail::__value_of<_Tp>;
  /// What fetch_add and fetch_sub take: a count of elements for a pointer, otherwise a value.
  using difference_type = typename __detail::__step<value_type>::__type;

  /// The alignment that the object needs, which may be more than its type has.
  enum : decltype(sizeof(_Tp)) { required_alignment = sizeof(_Tp) };

  _SCOPED_INLINE explicit atomic_ref(_Tp &__object, _Scope = _Scope())
      : __address(const_cast<value_type *>(__builtin_addressof(__object))) {}

  template <class _Order = __detail::__omitted>
  _SCOPED_INLINE value_type load(_Order = _Order()) const {
    return _Access<__detail::__op_load, _Order>::__read(__address);
  }

  template <class _Order = __detail::__omitted>
  _SCOPED_INLINE void store(value_type __desired, _Order = _Order()) const {
    _Access<__detail::__op_store, _Order>::__write(__address, __desired);
  }

  template <class _Order = __detail::__omitted>
  _SCOPED_INLINE value_type exchange(value_type __desired, _Order = _Order()) const {
    return _Access<__detail::__op_exchange, _Order>::__modify(__detail::__op_exchange(), __address,
                                                              __desired);
  }

  template <class _Order = __detail::__omitted>
  _SCOPED_INLINE value_type fetch_add(difference_type __operand, _Order = _Order()) const {
    return _Access<__detail::__op_add, _Order>::__modify(__detail::__op_add(), __address,
                                                         __operand);
  }

  template <class _Order = __detail::__omitted>
  _SCOPED_INLINE value_type fetch_sub(difference_type __operand, _Order = _Order()) const {
    return _Access<__detail::__op_sub, _Order>::__modify(__detail::__op_sub(), __address,
                                                         __operand);
  }

  template <class _Order = __detail::__omitted>
  _SCOPED_INLINE value_type fetch_and(value_type __operand, _Order = _Order()) const {
    return _Access<__detail::__op_and, _Order>::__modify(__detail::__op_and(), __address,
                                                         __operand);
  }

  template <class _Order = __detail::__omitted>
  _SCOPED_INLINE value_type fetch_or(value_type __operand, _Order = _Order()) const {
    return _Access<__detail::__op_or, _Order>::__modify(__detail::__op_or(), __address, __operand);
  }

  template <class _Order = __detail::__omitted>
  _SCOPED_INLINE value_type fetch_xor(value_type __operand, _Order = _Order()) const {
    return _Access<__detail::__op_xor, _Order>::__modify(__detail::__op_xor(), __address,
                                                         __operand);
  }

  /// Among floats a NaN loses to any number, and -0 is less than +0. Likewise in fetch_max.
  template <class _Order = __detail::__omitted>
  _SCOPED_INLINE value_type fetch_min(value_type __operand, _Order = _Order()) const {
    return _Access<__detail::__op_min, _Order>::__modify(__detail::__op_min(), __address,
                                                         __operand);
  }

  template <class _Order = __detail::__omitted>
  _SCOPED_INLINE value_type fetch_max(value_type __operand, _Order = _Order()) const {
    return _Access<__detail::__op_max, _Order>::__modify(__detail::__op_max(), __address,
                                                         __operand);
  }

  /// Stores `old >= limit ? 0 : old + 1`, as atomicInc does.
  template <class _Order = __detail::__omitted>
  _SCOPED_INLINE value_type fetch_inc(value_type __limit, _Order = _Order()) const {
    return _Access<__detail::__op_inc, _Order>::__modify(__detail::__op_inc(), __address, __limit);
  }

  /// Stores `old == 0 || old > limit ? limit : old - 1`, as atomicDec does.
  template <class _Order = __detail::__omitted>
  _SCOPED_INLINE value_type fetch_dec(value_type __limit, _Order = _Order()) const {
    return _Access<__detail::__op_dec, _Order>::__modify(__detail::__op_dec(), __address, __limit);
  }

  /// Stores `function(old)`. The function runs again whenever another thread gets in between.
  template <class _Function, class _Order = __detail::__omitted>
  _SCOPED_INLINE value_type fetch_update(_Function &&__function, _Order = _Order()) const {
    return _Access<_Compare, _Order>::__update(__address, __function);
  }

  /// Stores `desired` if the object has the bits of `expected`. Returns the old value, as atomicCAS
  /// does.
  template <class _Order = __detail::__omitted>
  _SCOPED_INLINE value_type compare_and_swap(value_type __expected, value_type __desired,
                                             _Order = _Order()) const {
    return _Access<__detail::__op_swap, _Order>::__swap(__address, __expected, __desired);
  }

  /// Stores `desired` if the object has the bits of `expected`; otherwise loads it into `expected`.
  template <class _Success = __detail::__omitted, class _Failure = relaxed_order>
  _SCOPED_INLINE bool compare_exchange_strong(value_type &__expected, value_type __desired,
                                              _Success = _Success(), _Failure = _Failure()) const {
    // A leading fence runs before the outcome is known, so one order has to cover both.
    using _Order = typename __detail::__covering<_Success, _Failure>::__type;
    return _Access<__detail::__op_compare<_Failure>, _Success, _Order>::__try_swap(
        __address, __expected, __desired);
  }

  /// The same as compare_exchange_strong: it never fails spuriously.
  template <class _Success = __detail::__omitted, class _Failure = relaxed_order>
  _SCOPED_INLINE bool compare_exchange_weak(value_type &__expected, value_type __desired,
                                            _Success __on_success = _Success(),
                                            _Failure __on_failure = _Failure()) const {
    return compare_exchange_strong(__expected, __desired, __on_success, __on_failure);
  }

private:
  using _Compare = __detail::__op_compare<relaxed_order>;

  value_type *__address;
};

/// No member could return an array, so this one is refused as a whole.
template <class _Tp, decltype(sizeof(0)) _Count, class _Scope>
class atomic_ref<_Tp[_Count], _Scope> : public atomic_ref<_Tp, _Scope> {
  static_assert(_Count == 0, "scoped: the object is an array; name one of its elements");

public:
  _SCOPED_INLINE explicit atomic_ref(_Tp (&__array)[_Count], _Scope = _Scope())
      : atomic_ref<_Tp, _Scope>(*__array) {}
};

#ifdef __cpp_deduction_guides
template <class _Tp, class _Scope> atomic_ref(_Tp &, _Scope) -> atomic_ref<_Tp, _Scope>;
#endif

namespace __returned {

/// An atomic_ref that a function returns through memory, as its own copy constructor demands. An
/// address that came back as a value would change the code around the call: see `__pointer_as`.
template <class _Tp, class _Scope> struct atomic_ref : scoped::atomic_ref<_Tp, _Scope> {
  using _Base = scoped::atomic_ref<_Tp, _Scope>;

  _SCOPED_INLINE explicit atomic_ref(_Tp &__object) : _Base(__object) {}
  _SCOPED_INLINE atomic_ref(const _Base &__other) : _Base(__other) {}
  _SCOPED_INLINE atomic_ref(const atomic_ref &__other) : _Base(__other) {}
  atomic_ref &operator=(const atomic_ref &) = default;
};

} // namespace __returned

/// `atomic_ref(object, scope)` for C++14, which cannot deduce a class's template arguments.
template <class _Tp, class _Scope = __detail::__omitted>
_SCOPED_INLINE __returned::atomic_ref<_Tp, _Scope> make_atomic_ref(_Tp &__object,
                                                                   _Scope = _Scope()) {
  return __returned::atomic_ref<_Tp, _Scope>(__object);
}

} // namespace scoped

#endif
