// The back end for CPUs and for AMD GPUs: GCC's atomic builtins, and Clang's scoped forms of them.

#ifndef _SCOPED_DETAIL_BUILTINS_H
#define _SCOPED_DETAIL_BUILTINS_H

#include "arithmetic.h"
#include "constants.h"

namespace scoped {
namespace __detail {

template <int _Value> struct __code {
  static constexpr int __value = _Value;
};
template <class _Constant> struct __code_of;
template <> struct __code_of<relaxed_order> : __code<__ATOMIC_RELAXED> {};
template <> struct __code_of<acquire_order> : __code<__ATOMIC_ACQUIRE> {};
template <> struct __code_of<release_order> : __code<__ATOMIC_RELEASE> {};
template <> struct __code_of<acq_rel_order> : __code<__ATOMIC_ACQ_REL> {};
template <> struct __code_of<seq_cst_order> : __code<__ATOMIC_SEQ_CST> {};

#if _SCOPED_ON_AMD
template <> struct __code_of<block_scope> : __code<__MEMORY_SCOPE_WRKGRP> {};
template <> struct __code_of<cluster_scope> : __code<__MEMORY_SCOPE_DEVICE> {};
template <> struct __code_of<device_scope> : __code<__MEMORY_SCOPE_DEVICE> {};
template <> struct __code_of<system_scope> : __code<__MEMORY_SCOPE_SYSTEM> {};
#define _SCOPED_BUILTIN(_Name, ...) __scoped_atomic##_Name(__VA_ARGS__, __code_of<_Scope>::__value)
#else // Every scope is the whole machine.
#define _SCOPED_BUILTIN(_Name, ...) __atomic##_Name(__VA_ARGS__)
#endif

// Orders stay on the operations, because ThreadSanitizer does not follow fences.
template <class _Order, class _Scope> _SCOPED_INLINE void __before(_Order, _Scope) {}
template <class _Order, class _Scope, class _Tp>
_SCOPED_INLINE void __after(_Order, _Scope, const _Tp &) {}

template <class _Order, class _Scope> _SCOPED_INLINE void __fence(_Order, _Scope) {
  _SCOPED_BUILTIN(_thread_fence, __code_of<_Order>::__value);
}

template <class _Order, class _Scope, class _Word>
_SCOPED_INLINE _Word __load(_Order, _Scope, _Word *__address) {
  return _SCOPED_BUILTIN(_load_n, __address, __code_of<_Order>::__value);
}

template <class _Order, class _Scope, class _Word>
_SCOPED_INLINE void __store(_Order, _Scope, _Word *__address, _Word __desired) {
  _SCOPED_BUILTIN(_store_n, __address, __desired, __code_of<_Order>::__value);
}

enum : unsigned { __smallest_cas = 1 };

template <class _Order, class _Scope, class _Word>
_SCOPED_INLINE _Word __cas(_Order, _Scope, _Word *__address, _Word __expected, _Word __desired) {
  _SCOPED_BUILTIN(_compare_exchange_n, __address, &__expected, __desired, false,
                  __code_of<_Order>::__value, __code_of<__read_order<_Order>>::__value);
  return __expected;
}

#define _SCOPED_NATIVE(_Operation, _Name, ...)                                                     \
  template <class _Order, class _Scope, class _Tp>                                                 \
  _SCOPED_INLINE __only<_Tp, __VA_ARGS__> __native(_Operation, _Order, _Scope, _Tp *__address,     \
                                                   _Tp __operand) {                                \
    return _SCOPED_BUILTIN(_Name, __address, __operand, __code_of<_Order>::__value);               \
  }
#define _SCOPED_WORDS unsigned char, unsigned short, unsigned, unsigned long long

_SCOPED_NATIVE(__op_exchange, _exchange_n, _SCOPED_WORDS)
_SCOPED_NATIVE(__op_and, _fetch_and, _SCOPED_WORDS)
_SCOPED_NATIVE(__op_or, _fetch_or, _SCOPED_WORDS)
_SCOPED_NATIVE(__op_xor, _fetch_xor, _SCOPED_WORDS)
#if _SCOPED_ON_AMD
_SCOPED_NATIVE(__op_add, _fetch_add, _SCOPED_WORDS, float, double)
_SCOPED_NATIVE(__op_min, _fetch_min, int, unsigned, long long, unsigned long long)
_SCOPED_NATIVE(__op_max, _fetch_max, int, unsigned, long long, unsigned long long)
#else
_SCOPED_NATIVE(__op_add, _fetch_add, _SCOPED_WORDS)
#endif

#undef _SCOPED_WORDS
#undef _SCOPED_NATIVE
#undef _SCOPED_BUILTIN

} // namespace __detail
} // namespace scoped

#if !_SCOPED_ON_AMD
#include "cpu_wide.h"
#endif

#endif
