// Turns each misuse into one compile error.

#ifndef _SCOPED_DETAIL_CHECKS_H
#define _SCOPED_DETAIL_CHECKS_H

#include "access.h"

namespace scoped {
namespace __detail {

/// Takes the place of an access that has been refused, so that no second error follows.
template <class _Tp> struct __refused {
  static _SCOPED_INLINE _Tp __read(_Tp *__address) { return static_cast<_Tp &&>(*__address); }
  template <class... _Rest> static _SCOPED_INLINE void __write(const _Rest &...) {}
  template <class _Operation, class _Operand>
  static _SCOPED_INLINE _Tp __modify(_Operation, _Tp *__address, const _Operand &) {
    return __read(__address);
  }
  static _SCOPED_INLINE _Tp __swap(_Tp *__address, const _Tp &, const _Tp &) {
    return __read(__address);
  }
  template <class... _Rest> static _SCOPED_INLINE bool __try_swap(const _Rest &...) {
    return false;
  }
  template <class _Function> static _SCOPED_INLINE _Tp __update(_Tp *__address, _Function &) {
    return __read(__address);
  }
};

struct __op_load {
  static constexpr unsigned __kinds = __all_kinds;
};
struct __op_store : __op_load {};
struct __op_fence : __op_load {};
struct __op_swap : __op_load {};
template <class _Failure> struct __op_compare : __op_load {};

template <class _Operation> struct __fails_validly : __flag<true> {};
template <class _Failure>
struct __fails_validly<__op_compare<_Failure>> : __is_load_order<_Failure> {};

enum class __misuse {
  __none,
  __scope,
  __load_order,
  __store_order,
  __failure_order,
  __order,
  __type,
  __padding,
  __operation,
  __constant,
  __cluster,
  __system,
  __width,
};

/// The first thing that is wrong with a call.
template <class _Operation, class _Object, class _Order, class _Scope> struct __misuse_of {
  using _Tp = __value_of<_Object>;
  template <class... _List> using __is = __one_of<_Operation, _List...>;

  // CUDA's packed 16-bit floats declare a copy constructor, which copies bits.
  static constexpr bool __fits =
      sizeof(_Tp) == sizeof(__word<_Tp>) &&
      (__is_trivially_copyable(_Tp) || __sort<_Tp>::__kind_of != __opaque_kind);
  static constexpr bool __exists = (_Operation::__kinds & __sort<_Tp>::__kind_of) != 0 &&
                                   (__step<_Tp>::__exists || !__is<__op_add, __op_sub>::__value);
  static constexpr bool __is_whole = _Operation::__kinds == __all_kinds;

  static constexpr __misuse __value =
      !__is_scope<_Scope>::__value                                      ? __misuse::__scope
      : __is<__op_load>::__value && !__is_load_order<_Order>::__value   ? __misuse::__load_order
      : __is<__op_store>::__value && !__is_store_order<_Order>::__value ? __misuse::__store_order
      : !__is_order<_Order>::__value                                    ? __misuse::__order
      : !__fails_validly<_Operation>::__value                           ? __misuse::__failure_order
      : !__fits                                                         ? __misuse::__type
      : __is<__op_swap>::__value && __one_of<_Tp, long double>::__value && sizeof(_Tp) > 8
          ? __misuse::__padding
      : !__exists                                                         ? __misuse::__operation
      : __read_only<_Object>::__value && !__is<__op_load>::__value        ? __misuse::__constant
      : !_SCOPED_HAS_CLUSTERS && __one_of<_Scope, cluster_scope>::__value ? __misuse::__cluster
      : !_SCOPED_HAS_SYSTEM_SCOPE && __one_of<_Scope, system_scope>::__value &&
              !__is<__op_load, __op_store, __op_fence>::__value
          ? __misuse::__system
      : !_SCOPED_HAS_16_BYTES && sizeof(_Tp) == 16 && __is_whole ? __misuse::__width
                                                                 : __misuse::__none;
};

template <class _Operation, class _Object, class _Order, class _Scope,
          __misuse _Misuse = __misuse_of<_Operation, _Object, _Order, _Scope>::__value>
struct __checked {
  static_assert(_Misuse != __misuse::__scope,
                "scoped: name a scope: scoped::block, cluster, device or system");
  static_assert(_Misuse != __misuse::__load_order,
                "scoped: a load takes scoped::relaxed, acquire or seq_cst");
  static_assert(_Misuse != __misuse::__store_order,
                "scoped: a store takes scoped::relaxed, release or seq_cst");
  static_assert(_Misuse != __misuse::__failure_order,
                "scoped: a failed compare-exchange takes scoped::relaxed, acquire or seq_cst");
  static_assert(_Misuse != __misuse::__order,
                "scoped: name an order: scoped::relaxed, acquire, release, acq_rel or seq_cst");
  static_assert(_Misuse != __misuse::__type,
                "scoped: the object needs a trivially copyable type of 1, 2, 4, 8 or 16 bytes");
  static_assert(
      _Misuse != __misuse::__operation,
      "scoped: this operation does not exist for this type; fetch_update makes any change");
  static_assert(_Misuse != __misuse::__padding,
                "scoped: a copy of a long double loses its padding; use compare_exchange_strong");
  static_assert(_Misuse != __misuse::__constant, "scoped: a const object can only be loaded");
  static_assert(_Misuse != __misuse::__cluster, "scoped: cluster scope needs sm_90 or later");
  static_assert(_Misuse != __misuse::__system,
                "scoped: a read-modify-write at system scope needs sm_60 or later; sm_70 under "
                "Windows, and sm_72 on Tegra");
  static_assert(_Misuse != __misuse::__width,
                "scoped: a 16-byte access needs sm_90 or later, or a CPU");

  static constexpr bool __is_valid = _Misuse == __misuse::__none;
};

/// How to do an operation, if it is allowed.
template <class _Operation, class _Object, class _Order, class _Scope, class _Effective = _Order>
using __checked_access =
    __if<__checked<_Operation, _Object, _Order, _Scope>::__is_valid,
         __access_to<__value_of<_Object>, _Effective, _Scope>, __refused<__value_of<_Object>>>;

} // namespace __detail
} // namespace scoped

#endif
