// scoped::atomic_ref: checks each call, and puts fences around a relaxed operation to order it.

#ifndef _SCOPED_DETAIL_ATOMIC_REF_H
#define _SCOPED_DETAIL_ATOMIC_REF_H

#include "add.h"
#include "exchange.h"
#include "fence.h"
#include "load_store.h"
#include "operations.h"

namespace scoped {
namespace __detail {

/// Takes the place of an operation that a static_assert has refused, so that no second error
/// follows.
struct __refused {
  template <class _Scope, class _Tp, class... _Operands>
  static _SCOPED_DEVICE _Tp __apply(_Scope, _Tp *__address, _Operands...) {
    return *__address;
  }
  template <class _Order, class _Scope, class _Tp>
  static _SCOPED_DEVICE _Tp __read(_Order, _Scope, _Tp *__address) {
    return *__address;
  }
  template <class... _Arguments> static _SCOPED_DEVICE void __write(_Arguments...) {}
};

template <class _Tp, bool _ValidOrder> struct __checked_access {
  static constexpr bool __fits =
      sizeof(_Tp) == sizeof(__word<_Tp>) && sizeof(_Tp) <= 8 && alignof(_Tp) >= sizeof(_Tp) &&
      (__is_trivially_copyable(_Tp) || __one_of<_Tp, ::__half2, ::__nv_bfloat162>::__value);
  static_assert(__fits, "scoped: load and store need a trivially copyable type of 1, 2, 4 or 8 "
                        "bytes, aligned to its size");

  using __type = typename __select<__fits && _ValidOrder, __accessor<_Tp>, __refused>::__type;
};

template <class _Operation, class _Tp, class _Scope> struct __checked_operation {
  static constexpr bool __has_type = _Operation::template __accepts<_Tp>::__value;
  static constexpr bool __has_scope =
      _SCOPED_ARCH >= 600 || !__one_of<_Scope, system_scope>::__value;
  static_assert(__has_type,
                "scoped: this operation does not exist for this type on this architecture");
  static_assert(__has_scope, "scoped: a read-modify-write at system scope needs sm_60 or later");

  using __type = typename __select<__has_type && __has_scope, _Operation, __refused>::__type;
};

} // namespace __detail

/// Atomic access to an ordinary object in global or shared memory, among the threads in `_Scope`.
/// Every read-modify-write returns the value that the object held before.
template <class _Tp, class _Scope = __detail::__omitted> class atomic_ref {
public:
  using value_type = typename __detail::__unqualified<_Tp>::__type;

  _SCOPED_DEVICE explicit atomic_ref(_Tp &__object, _Scope = _Scope())
      : __address(const_cast<value_type *>(__builtin_addressof(__object))) {}

  template <class _Order = __detail::__omitted>
  _SCOPED_DEVICE value_type load(_Order __order = _Order()) const {
    constexpr bool __valid = __detail::__is_load_order<_Order>::__value;
    static_assert(__valid, "scoped: a load takes scoped::relaxed, acquire or seq_cst");
    using _Access = typename __detail::__checked_access<value_type, __valid>::__type;
    return _Access::__read(__order, _ValidScope(), __address);
  }

  template <class _Order = __detail::__omitted>
  _SCOPED_DEVICE void store(value_type __desired, _Order __order = _Order()) const {
    constexpr bool __valid = __detail::__is_store_order<_Order>::__value;
    static_assert(__valid, "scoped: a store takes scoped::relaxed, release or seq_cst");
    using _Access = typename __detail::__checked_access<value_type, __valid>::__type;
    _Access::__write(__order, _ValidScope(), __writable(), __desired);
  }

  template <class _Order = __detail::__omitted>
  _SCOPED_DEVICE value_type exchange(value_type __desired, _Order = _Order()) const {
    return __modify<__detail::__op_exchange, _Order>(__desired);
  }

  template <class _Order = __detail::__omitted>
  _SCOPED_DEVICE value_type fetch_add(value_type __operand, _Order = _Order()) const {
    return __modify<__detail::__op_add, _Order>(__operand);
  }

  template <class _Order = __detail::__omitted>
  _SCOPED_DEVICE value_type fetch_sub(value_type __operand, _Order = _Order()) const {
    return __modify<__detail::__op_sub, _Order>(__operand);
  }

  template <class _Order = __detail::__omitted>
  _SCOPED_DEVICE value_type fetch_and(value_type __operand, _Order = _Order()) const {
    return __modify<__detail::__op_and, _Order>(__operand);
  }

  template <class _Order = __detail::__omitted>
  _SCOPED_DEVICE value_type fetch_or(value_type __operand, _Order = _Order()) const {
    return __modify<__detail::__op_or, _Order>(__operand);
  }

  template <class _Order = __detail::__omitted>
  _SCOPED_DEVICE value_type fetch_xor(value_type __operand, _Order = _Order()) const {
    return __modify<__detail::__op_xor, _Order>(__operand);
  }

  template <class _Order = __detail::__omitted>
  _SCOPED_DEVICE value_type fetch_min(value_type __operand, _Order = _Order()) const {
    return __modify<__detail::__op_min, _Order>(__operand);
  }

  template <class _Order = __detail::__omitted>
  _SCOPED_DEVICE value_type fetch_max(value_type __operand, _Order = _Order()) const {
    return __modify<__detail::__op_max, _Order>(__operand);
  }

  /// Stores `old >= limit ? 0 : old + 1`, as atomicInc does.
  template <class _Order = __detail::__omitted>
  _SCOPED_DEVICE value_type fetch_inc(value_type __limit, _Order = _Order()) const {
    return __modify<__detail::__op_inc, _Order>(__limit);
  }

  /// Stores `old == 0 || old > limit ? limit : old - 1`, as atomicDec does.
  template <class _Order = __detail::__omitted>
  _SCOPED_DEVICE value_type fetch_dec(value_type __limit, _Order = _Order()) const {
    return __modify<__detail::__op_dec, _Order>(__limit);
  }

  /// Stores `desired` if the object has the bits of `expected`. Returns the old value, as atomicCAS
  /// does.
  template <class _Order = __detail::__omitted>
  _SCOPED_DEVICE value_type compare_and_swap(value_type __expected, value_type __desired,
                                             _Order = _Order()) const {
    return __modify<__detail::__op_cas, _Order>(__expected, __desired);
  }

  /// Stores `desired` if the object has the bits of `expected`; otherwise loads it into `expected`.
  template <class _Order = __detail::__omitted>
  _SCOPED_DEVICE bool compare_exchange_strong(value_type &__expected, value_type __desired,
                                              _Order __order = _Order()) const {
    const value_type __old = compare_and_swap(__expected, __desired, __order);
    if (__detail::__bits(__old) == __detail::__bits(__expected))
      return true;
    __expected = __old;
    return false;
  }

  template <class _Success, class _Failure>
  _SCOPED_DEVICE bool compare_exchange_strong(value_type &__expected, value_type __desired,
                                              _Success, _Failure) const {
    static_assert(__detail::__is_load_order<_Failure>::__value,
                  "scoped: a failed compare-exchange takes scoped::relaxed, acquire or seq_cst");
    // The leading fence runs before the outcome is known, so one order has to cover both.
    using _Order =
        __detail::__covering_order<typename __detail::__checked_order<_Success>::__type, _Failure>;
    return compare_exchange_strong(__expected, __desired, _Order());
  }

  /// The same as compare_exchange_strong: a GPU's compare-and-swap never fails spuriously.
  template <class... _Orders>
  _SCOPED_DEVICE bool compare_exchange_weak(value_type &__expected, value_type __desired,
                                            _Orders... __orders) const {
    return compare_exchange_strong(__expected, __desired, __orders...);
  }

private:
  using _ValidScope = typename __detail::__checked_scope<_Scope>::__type;

  // CUDA has no cluster-scope read-modify-write function. Device scope includes the cluster.
  using _OperationScope =
      typename __detail::__select<__detail::__one_of<_ValidScope, cluster_scope>::__value,
                                  device_scope, _ValidScope>::__type;

  _SCOPED_DEVICE value_type *__writable() const {
    static_assert(!__detail::__one_of<_Tp, const _Tp>::__value,
                  "scoped: a const object can only be loaded");
    return __address;
  }

  template <class _Operation, class _Order, class... _Operands>
  _SCOPED_DEVICE value_type __modify(_Operands... __operands) const {
    using _Valid = typename __detail::__checked_order<_Order>::__type;
    using _Relaxed =
        typename __detail::__checked_operation<_Operation, value_type, _ValidScope>::__type;
    __detail::__fence(__detail::__leading_order<_Valid>(), _ValidScope());
    value_type __old = _Relaxed::__apply(_OperationScope(), __writable(), __operands...);
    __detail::__acquire_after(__detail::__acquires<_Valid>(), _ValidScope(), __old);
    return __old;
  }

  value_type *__address;
};

#ifdef __cpp_deduction_guides
template <class _Tp, class _Scope> atomic_ref(_Tp &, _Scope) -> atomic_ref<_Tp, _Scope>;
#endif

/// `atomic_ref(object, scope)` for C++14, which cannot deduce a class's template arguments.
template <class _Tp, class _Scope = __detail::__omitted>
_SCOPED_DEVICE atomic_ref<_Tp, _Scope> make_atomic_ref(_Tp &__object, _Scope = _Scope()) {
  return atomic_ref<_Tp, _Scope>(__object);
}

} // namespace scoped

#endif
