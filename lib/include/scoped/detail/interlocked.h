// The back end for CPUs under Microsoft's compiler. Every write is sequentially consistent.

#ifndef _SCOPED_DETAIL_INTERLOCKED_H
#define _SCOPED_DETAIL_INTERLOCKED_H

#include "arithmetic.h"
#include "constants.h"

#include <intrin.h>

namespace scoped {
namespace __detail {

template <class _Order, class _Scope> _SCOPED_INLINE void __before(_Order, _Scope) {}
template <class _Order, class _Scope, class _Tp>
_SCOPED_INLINE void __after(_Order, _Scope, const _Tp &) {}

template <class _Scope> _SCOPED_INLINE void __fence(relaxed_order, _Scope) {}
template <class _Order, class _Scope> _SCOPED_INLINE void __fence(_Order, _Scope) {
#ifdef _M_ARM64
  __dmb(_ARM64_BARRIER_ISH);
#else
  __faststorefence();
#endif
}

enum : unsigned { __smallest_cas = 1 };

#define _SCOPED_INTERLOCKED(_Word, _Signed, _Loaded, _Suffix, _Bits)                               \
  template <class _Order, class _Scope>                                                            \
  _SCOPED_INLINE _Word __cas(_Order, _Scope, _Word *__address, _Word __expected,                   \
                             _Word __desired) {                                                    \
    return static_cast<_Word>(_InterlockedCompareExchange##_Suffix(                                \
        __detail::__pointer_as<_Signed>(__address), static_cast<_Signed>(__desired),               \
        static_cast<_Signed>(__expected)));                                                        \
  }                                                                                                \
  template <class _Order, class _Scope>                                                            \
  _SCOPED_INLINE _Word __load(_Order __order, _Scope __scope, _Word *__address) {                  \
    const auto __loaded = __iso_volatile_load##_Bits(__detail::__pointer_as<_Loaded>(__address));  \
    __detail::__fence(__order, __scope);                                                           \
    return static_cast<_Word>(__loaded);                                                           \
  }
_SCOPED_INTERLOCKED(unsigned char, char, char, 8, 8)
_SCOPED_INTERLOCKED(unsigned short, short, short, 16, 16)
_SCOPED_INTERLOCKED(unsigned, long, int, , 32)
_SCOPED_INTERLOCKED(unsigned long long, long long, long long, 64, 64)
#undef _SCOPED_INTERLOCKED

template <class _Order, class _Scope>
_SCOPED_INLINE __word128 __cas(_Order, _Scope, __word128 *__address, __word128 __expected,
                               __word128 __desired) {
  long long __seen[2];
  __detail::__copy_bits(__seen, __expected);
  _InterlockedCompareExchange128(__detail::__pointer_as<long long>(__address),
                                 static_cast<long long>(__desired.__high),
                                 static_cast<long long>(__desired.__low), __seen);
  return __detail::__bits(__seen);
}
template <class _Order, class _Scope>
_SCOPED_INLINE __word128 __load(_Order __order, _Scope __scope, __word128 *__address) {
  return __detail::__cas(__order, __scope, __address, __word128(), __word128());
}

template <class _Order, class _Scope, class _Word>
_SCOPED_INLINE void __store(_Order __order, _Scope __scope, _Word *__address, _Word __desired) {
  _Word __seen = __desired, __guess;
  do {
    __guess = __seen;
    __seen = __detail::__cas(__order, __scope, __address, __guess, __desired);
  } while (!(__seen == __guess));
}

void __native(); // No operation has one: each is a compare-and-swap loop.

} // namespace __detail
} // namespace scoped

#endif
