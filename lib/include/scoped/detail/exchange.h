// Relaxed exchange and compare-and-swap, with their 16-bit and 128-bit forms.

#ifndef _SCOPED_DETAIL_EXCHANGE_H
#define _SCOPED_DETAIL_EXCHANGE_H

#include "load_store.h"
#include "operations.h"

namespace scoped {
namespace __detail {

template <class _Tp>
using __is_wide = __flag<_SCOPED_ARCH >= 900 && sizeof(_Tp) == 16 && alignof(_Tp) >= 16 &&
                         __is_trivially_copyable(_Tp)>;

#if _SCOPED_CLANG

// Clang does not declare the 128-bit atomicExch and atomicCAS.
#define _SCOPED_WIDE_AT(_Scope, _Suffix)                                                           \
  template <class _Tp> static _SCOPED_DEVICE _Tp __apply(_Scope, _Tp *__address, _Tp __desired) {  \
    __word128 __old, __new = __detail::__bits(__desired);                                          \
    asm volatile("{ .reg .b128 old, new; mov.b128 new, {%3, %4};"                                  \
                 " atom" _Suffix ".exch.b128 old, [%2], new; mov.b128 {%0, %1}, old; }"            \
                 : "=l"(__old.__low), "=l"(__old.__high)                                           \
                 : "l"(__address), "l"(__new.__low), "l"(__new.__high)                             \
                 : "memory");                                                                      \
    return __detail::__cast_bits<_Tp>(__old);                                                      \
  }                                                                                                \
  template <class _Tp>                                                                             \
  static _SCOPED_DEVICE _Tp __apply(_Scope, _Tp *__address, _Tp __expected, _Tp __desired) {       \
    __word128 __old = __detail::__bits(__expected), __new = __detail::__bits(__desired);           \
    asm volatile("{ .reg .b128 old, new; mov.b128 old, {%0, %1}; mov.b128 new, {%3, %4};"          \
                 " atom" _Suffix ".cas.b128 old, [%2], old, new;"                                  \
                 " mov.b128 {%0, %1}, old; }"                                                      \
                 : "+l"(__old.__low), "+l"(__old.__high)                                           \
                 : "l"(__address), "l"(__new.__low), "l"(__new.__high)                             \
                 : "memory");                                                                      \
    return __detail::__cast_bits<_Tp>(__old);                                                      \
  }
struct __wide_swap {
  _SCOPED_WIDE_AT(block_scope, ".cta")
  _SCOPED_WIDE_AT(device_scope, ".gpu")
  _SCOPED_WIDE_AT(system_scope, ".sys")
};
#undef _SCOPED_WIDE_AT

using __wide_exchange = __wide_swap;
using __wide_cas = __wide_swap;

#else
using __wide_exchange = __legacy_exchange;
using __wide_cas = __legacy_cas;
#endif

struct __narrow_cas {
#if _SCOPED_ARCH >= 700
#define _SCOPED_NARROW_AT(_Scope, _Suffix)                                                         \
  static _SCOPED_DEVICE unsigned short __apply(                                                    \
      _Scope, unsigned short *__address, unsigned short __expected, unsigned short __desired) {    \
    unsigned short __old;                                                                          \
    asm volatile("atom" _Suffix ".cas.b16 %0, [%1], %2, %3;"                                       \
                 : "=h"(__old)                                                                     \
                 : "l"(__address), "h"(__expected), "h"(__desired)                                 \
                 : "memory");                                                                      \
    return __old;                                                                                  \
  }
  _SCOPED_NARROW_AT(block_scope, ".cta")
  _SCOPED_NARROW_AT(system_scope, ".sys")
#if _SCOPED_CLANG
  _SCOPED_NARROW_AT(device_scope, ".gpu")
#else
  static _SCOPED_DEVICE unsigned short __apply(device_scope, unsigned short *__address,
                                               unsigned short __expected,
                                               unsigned short __desired) {
    return __legacy_cas::__apply(device, __address, __expected, __desired);
  }
#endif
#undef _SCOPED_NARROW_AT
#else
  /// Swaps the aligned 32-bit word around the object, and keeps its other half as it is.
  template <class _Scope>
  static _SCOPED_DEVICE unsigned short __apply(_Scope __scope, unsigned short *__address,
                                               unsigned short __expected,
                                               unsigned short __desired) {
    const unsigned __index = (reinterpret_cast<unsigned long long>(__address) & 2) ? 1 : 0;
    const unsigned __shift = 16 * __index;
    unsigned *const __outer = reinterpret_cast<unsigned *>(__address - __index);
    unsigned __seen = __detail::__load(relaxed, __scope, __outer);
    while (static_cast<unsigned short>(__seen >> __shift) == __expected) {
      const unsigned __guess = __seen;
      const unsigned __change = static_cast<unsigned>(__expected ^ __desired) << __shift;
      __seen = __legacy_cas::__apply(__scope, __outer, __guess, __guess ^ __change);
      if (__seen == __guess)
        break;
    }
    return static_cast<unsigned short>(__seen >> __shift);
  }
#endif
};

struct __op_exchange {
  template <class _Tp>
  using __accepts = __flag<__legacy_exchange::__accepts<_Tp>::__value || __is_wide<_Tp>::__value>;

  template <class _Scope, class _Tp>
  static _SCOPED_DEVICE _Tp __apply(_Scope __scope, _Tp *__address, _Tp __desired) {
    using _Sized = typename __select<sizeof(_Tp) == 16, __wide_exchange, __legacy_exchange>::__type;
    return _Sized::__apply(__scope, __address, __desired);
  }
};

struct __op_cas {
  template <class _Tp>
  using __accepts = __flag<__legacy_cas::__accepts<_Tp>::__value ||
                           __one_of<_Tp, unsigned short>::__value || __is_wide<_Tp>::__value>;

  template <class _Scope, class _Tp>
  static _SCOPED_DEVICE _Tp __apply(_Scope __scope, _Tp *__address, _Tp __expected, _Tp __desired) {
    using _Whole = typename __select<sizeof(_Tp) == 16, __wide_cas, __legacy_cas>::__type;
    using _Sized = typename __select<sizeof(_Tp) == 2, __narrow_cas, _Whole>::__type;
    return _Sized::__apply(__scope, __address, __expected, __desired);
  }
};

} // namespace __detail
} // namespace scoped

#endif
