// Atomic loads and stores of 1, 2, 4 and 8 bytes.

#ifndef _SCOPED_DETAIL_LOAD_STORE_H
#define _SCOPED_DETAIL_LOAD_STORE_H

#include "fence.h"

namespace scoped {
namespace __detail {

#if _SCOPED_ARCH >= 700

// `_Register` differs from `_Word` only for a byte: PTX has no 8-bit register.
#define _SCOPED_LOAD(_Order, _Scope, _Suffix, _Word, _Register, _Constraint)                       \
  _SCOPED_DEVICE _Word __load(_Order, _Scope, const _Word *__address) {                            \
    _Register __loaded;                                                                            \
    asm volatile("ld" _Suffix " %0, [%1];"                                                         \
                 : "=" _Constraint(__loaded)                                                       \
                 : "l"(__address)                                                                  \
                 : "memory");                                                                      \
    return static_cast<_Word>(__loaded);                                                           \
  }
#define _SCOPED_STORE(_Order, _Scope, _Suffix, _Word, _Register, _Constraint)                      \
  _SCOPED_DEVICE void __store(_Order, _Scope, _Word *__address, _Register __desired) {             \
    asm volatile("st" _Suffix " [%0], %1;" ::"l"(__address), _Constraint(__desired) : "memory");   \
  }
// clang-format off
#define _SCOPED_EACH_SIZE(_Define, _Order, _Scope, _Suffix)                                        \
  _Define(_Order, _Scope, _Suffix ".b8", unsigned char, unsigned short, "h")                       \
  _Define(_Order, _Scope, _Suffix ".b16", unsigned short, unsigned short, "h")                     \
  _Define(_Order, _Scope, _Suffix ".b32", unsigned, unsigned, "r")                                 \
  _Define(_Order, _Scope, _Suffix ".b64", unsigned long long, unsigned long long, "l")
// clang-format on
#define _SCOPED_EACH_SCOPE(_Define, _Order, _Suffix)                                               \
  _SCOPED_EACH_SIZE(_Define, _Order, block_scope, _Suffix ".cta")                                  \
  _SCOPED_EACH_SIZE(_Define, _Order, cluster_scope, _Suffix ".cluster")                            \
  _SCOPED_EACH_SIZE(_Define, _Order, device_scope, _Suffix ".gpu")                                 \
  _SCOPED_EACH_SIZE(_Define, _Order, system_scope, _Suffix ".sys")

_SCOPED_EACH_SCOPE(_SCOPED_LOAD, relaxed_order, ".relaxed")
_SCOPED_EACH_SCOPE(_SCOPED_LOAD, acquire_order, ".acquire")
_SCOPED_EACH_SCOPE(_SCOPED_STORE, relaxed_order, ".relaxed")
_SCOPED_EACH_SCOPE(_SCOPED_STORE, release_order, ".release")

#undef _SCOPED_EACH_SCOPE
#undef _SCOPED_EACH_SIZE
#undef _SCOPED_STORE
#undef _SCOPED_LOAD

#else

// These targets have no order qualifiers. A volatile access is relaxed, at system scope.
template <class _Scope, class _Word>
_SCOPED_DEVICE _Word __load(relaxed_order, _Scope, const _Word *__address) {
  return *static_cast<const volatile _Word *>(__address);
}
template <class _Scope, class _Word>
_SCOPED_DEVICE _Word __load(acquire_order, _Scope __scope, const _Word *__address) {
  const _Word __loaded = __detail::__load(relaxed, __scope, __address);
  __detail::__fence(acquire, __scope);
  return __loaded;
}
template <class _Scope, class _Word>
_SCOPED_DEVICE void __store(relaxed_order, _Scope, _Word *__address, _Word __desired) {
  *static_cast<volatile _Word *>(__address) = __desired;
}
template <class _Scope, class _Word>
_SCOPED_DEVICE void __store(release_order, _Scope __scope, _Word *__address, _Word __desired) {
  __detail::__fence(release, __scope);
  __detail::__store(relaxed, __scope, __address, __desired);
}

#endif

template <class _Scope, class _Word>
_SCOPED_DEVICE _Word __load(seq_cst_order, _Scope __scope, const _Word *__address) {
  __detail::__fence(seq_cst, __scope);
  return __detail::__load(acquire, __scope, __address);
}

// The fence also releases, so the store itself can be relaxed.
template <class _Scope, class _Word>
_SCOPED_DEVICE void __store(seq_cst_order, _Scope __scope, _Word *__address, _Word __desired) {
  __detail::__fence(seq_cst, __scope);
  __detail::__store(relaxed, __scope, __address, __desired);
}

/// Loads and stores a `_Tp` through its bits.
template <class _Tp> struct __accessor {
  template <class _Order, class _Scope>
  static _SCOPED_DEVICE _Tp __read(_Order __order, _Scope __scope, const _Tp *__address) {
    return __detail::__cast_bits<_Tp>(
        __detail::__load(__order, __scope, reinterpret_cast<const __word<_Tp> *>(__address)));
  }

  template <class _Order, class _Scope>
  static _SCOPED_DEVICE void __write(_Order __order, _Scope __scope, _Tp *__address,
                                     _Tp __desired) {
    __detail::__store(__order, __scope, reinterpret_cast<__word<_Tp> *>(__address),
                      __detail::__bits(__desired));
  }
};

} // namespace __detail
} // namespace scoped

#endif
