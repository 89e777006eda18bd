// Whole accesses to a user's object, with their order. The arguments have been checked.

#ifndef _SCOPED_DETAIL_ACCESS_H
#define _SCOPED_DETAIL_ACCESS_H

#include "debug.h"
#include "operations.h"

// A host or device function may be passed to code that is both.
#ifdef __NVCC__
#define _SCOPED_CALLS_USER _Pragma("nv_exec_check_disable")
#else
#define _SCOPED_CALLS_USER
#endif

namespace scoped {
namespace __detail {

/// With that check off, nvcc takes a kernel's call of a host function for unreachable, and drops
/// the rest of the kernel. Given another way to go it takes that, and traps. Otherwise ptxas
/// removes it.
_SCOPED_INLINE void __trap_if_skipped() {
#if _SCOPED_ON_NVIDIA && defined(__NVCC__)
  unsigned __skipped;
  asm("mov.u32 %0, 0;" : "=r"(__skipped));
  if (__skipped)
    ::__trap();
#endif
}

template <class _Tp, class _Order, class _Scope> struct __access {
  using _Word = __word<_Tp>;

  static _SCOPED_INLINE _Word *__word_at(_Tp *__address) {
    __detail::__inspect(__address);
    return __detail::__pointer_as<_Word>(__address);
  }

  static _SCOPED_INLINE _Tp __read(_Tp *__address) {
    return __detail::__cast_bits<_Tp>(__detail::__load(_Order(), _Scope(), __word_at(__address)));
  }

  static _SCOPED_INLINE void __write(_Tp *__address, const _Tp &__desired) {
    __detail::__store(_Order(), _Scope(), __word_at(__address), __detail::__bits(__desired));
  }

  template <class _Operation, class _Operand>
  static _SCOPED_INLINE _Tp __modify(_Operation, _Tp *__address, const _Operand &__operand) {
    // An exchange computes nothing, so it moves a vector or a float as one word.
    constexpr bool __moves_bits = __one_of<_Operation, __op_exchange>::__value &&
                                  !__has_native<_Operation, _Scope, __number_of<_Tp>>::__value;
    __detail::__inspect(__address);
    __detail::__before(_Order(), _Scope());
    _Tp __old = __detail::__perform_as<__if<__moves_bits, _Word, __number_of<_Tp>>>(
        _Operation(), _Order(), _Scope(), __address, __operand);
    __detail::__after(_Order(), _Scope(), __old);
    return __old;
  }

  /// Adds to a pointer, or subtracts from it. Other types must not take this detour: one more call
  /// around a packed float changes nvcc's code.
  template <class _Operation, class _Step = __step<_Tp>>
  static _SCOPED_INLINE
      typename __enable<!__one_of<typename _Step::__type, _Tp>::__value, _Tp>::__type
      __modify(_Operation __operation, _Tp *__address,
               const typename __step<_Tp>::__type &__count) {
    return __modify(__operation, __address, _Step::__scaled(__count));
  }

  static _SCOPED_INLINE _Word __swap_word(_Tp *__address, _Word __expected, _Word __desired) {
    __detail::__inspect(__address);
    __detail::__before(_Order(), _Scope());
    const _Word __old = __detail::__users_cas(_Order(), _Scope(),
                                              static_cast<_Word *>(static_cast<void *>(__address)),
                                              __expected, __desired);
    __detail::__after(_Order(), _Scope(), __old);
    return __old;
  }

  static _SCOPED_INLINE _Tp __swap(_Tp *__address, const _Tp &__expected, const _Tp &__desired) {
    return __detail::__cast_bits<_Tp>(
        __swap_word(__address, __detail::__bits(__expected), __detail::__bits(__desired)));
  }

  static _SCOPED_INLINE bool __try_swap(_Tp *__address, _Tp &__expected, const _Tp &__desired) {
    const _Word __guess = __detail::__bits(__expected);
    const _Word __old = __swap_word(__address, __guess, __detail::__bits(__desired));
    if (__old == __guess)
      return true;
    __detail::__copy_bits(__expected, __old);
    return false;
  }

  // Each attempt has its own fences: the function may read through the old value, or write what
  // the new one publishes.
  _SCOPED_CALLS_USER
  template <class _Function>
  static _SCOPED_INLINE _Tp __update(_Tp *__address, _Function &__function) {
    using _First =
        __if<__one_of<__read_order<_Order>, relaxed_order>::__value, relaxed_order, acquire_order>;
    _Word *const __target = __word_at(__address);
    _Word __seen = __detail::__load(_First(), _Scope(), __target), __guess;
    do {
      __guess = __seen;
      __detail::__trap_if_skipped();
      const _Tp __desired = __function(__detail::__cast_bits<_Tp>(__guess));
      __detail::__before(_Order(), _Scope());
      __seen = __swapper<_Word>::__swap(_Order(), _Scope(), __target, __guess,
                                        __detail::__bits(__desired));
      __detail::__after(_Order(), _Scope(), __seen);
    } while (!(__seen == __guess));
    return __detail::__cast_bits<_Tp>(__seen);
  }
};

#if _SCOPED_ON_NVIDIA && !_SCOPED_CLANG && _SCOPED_HAS_16_BYTES

/// CUDA's 16-byte functions hand the object, in its own type, to a builtin. These have the same
/// shape, because a conversion, a copy or a call in between gives other instructions.
template <class _Tp, class _Order, class _Scope> struct __wide_access;

#define _SCOPED_ADDRESS(_Object) const_cast<_Tp *>(__builtin_addressof(_Object))
#define _SCOPED_WIDE_CALL(_Scope, _Builtin, ...)                                                   \
  union _Result {                                                                                  \
    _Tp __old;                                                                                     \
    _SCOPED_INLINE _Result() {}                                                                    \
  } __result;                                                                                      \
  __detail::__before(_Order(), _Scope());                                                          \
  __detail::__inspect(__address);                                                                  \
  _Builtin(__address, __VA_ARGS__, _SCOPED_ADDRESS(__result.__old));                               \
  __detail::__after(_Order(), _Scope(), __result.__old);                                           \
  return __result.__old;
#define _SCOPED_WIDE_ACCESS(_Scope, _Exchange, _Swap)                                              \
  template <class _Tp, class _Order>                                                               \
  struct __wide_access<_Tp, _Order, _Scope> : __access<_Tp, _Order, _Scope> {                      \
    using __access<_Tp, _Order, _Scope>::__modify;                                                 \
    static _SCOPED_INLINE _Tp __modify(__op_exchange, _Tp *__address, const _Tp &__desired) {      \
      _SCOPED_WIDE_CALL(_Scope, _Exchange, _SCOPED_ADDRESS(__desired))                             \
    }                                                                                              \
    static _SCOPED_INLINE _Tp __swap(_Tp *__address, const _Tp &__expected,                        \
                                     const _Tp &__desired) {                                       \
      _SCOPED_WIDE_CALL(_Scope, _Swap, _SCOPED_ADDRESS(__expected), _SCOPED_ADDRESS(__desired))    \
    }                                                                                              \
  };
_SCOPED_WIDE_ACCESS(block_scope, __u128AtomicExch_block, __u128AtomicCAS_block)
_SCOPED_WIDE_ACCESS(cluster_scope, __u128AtomicExch, __u128AtomicCAS)
_SCOPED_WIDE_ACCESS(device_scope, __u128AtomicExch, __u128AtomicCAS)
_SCOPED_WIDE_ACCESS(system_scope, __u128AtomicExch_system, __u128AtomicCAS_system)
#undef _SCOPED_WIDE_ACCESS
#undef _SCOPED_WIDE_CALL
#undef _SCOPED_ADDRESS

template <class _Tp, class _Order, class _Scope>
using __access_to = __if<sizeof(_Tp) == 16 && alignof(_Tp) == 16,
                         __wide_access<_Tp, _Order, _Scope>, __access<_Tp, _Order, _Scope>>;

#else

template <class _Tp, class _Order, class _Scope> using __access_to = __access<_Tp, _Order, _Scope>;

#endif

} // namespace __detail
} // namespace scoped

#undef _SCOPED_CALLS_USER

#endif
