// 16-byte words on a CPU. The builtins would make x86-64 and Arm programs link libatomic.

#ifndef _SCOPED_DETAIL_CPU_WIDE_H
#define _SCOPED_DETAIL_CPU_WIDE_H

#include "words.h"

#if defined(__SANITIZE_THREAD__)
#define _SCOPED_THREAD_SANITIZER
#elif defined(__has_feature)
#if __has_feature(thread_sanitizer)
#define _SCOPED_THREAD_SANITIZER
#endif
#endif

namespace scoped {
namespace __detail {

/// Sequentially consistent, whatever the order.
template <class _Order, class _Scope>
_SCOPED_INLINE __word128 __cas(_Order, _Scope, __word128 *__address, __word128 __expected,
                               __word128 __desired) {
// ThreadSanitizer sees no assembly, and has its own 16-byte operations.
#if defined(__x86_64__) && !defined(_SCOPED_THREAD_SANITIZER)
  __asm__ __volatile__("lock cmpxchg16b %0"
                       : "+m"(*__address), "+a"(__expected.__low), "+d"(__expected.__high)
                       : "b"(__desired.__low), "c"(__desired.__high)
                       : "cc", "memory");
#elif defined(__GCC_HAVE_SYNC_COMPARE_AND_SWAP_16) || defined(_SCOPED_THREAD_SANITIZER)
  __detail::__copy_bits(__expected,
                        __sync_val_compare_and_swap(__detail::__pointer_as<__uint128_t>(__address),
                                                    __detail::__cast_bits<__uint128_t>(__expected),
                                                    __detail::__cast_bits<__uint128_t>(__desired)));
#else
  __atomic_compare_exchange(__address, &__expected, &__desired, false, __ATOMIC_SEQ_CST,
                            __ATOMIC_SEQ_CST);
#endif
  return __expected;
}

template <class _Order, class _Scope>
_SCOPED_INLINE __word128 __load(_Order __order, _Scope __scope, __word128 *__address) {
  return __detail::__cas(__order, __scope, __address, __word128(), __word128());
}

template <class _Order, class _Scope>
_SCOPED_INLINE void __store(_Order __order, _Scope __scope, __word128 *__address,
                            __word128 __desired) {
  __word128 __seen = __desired, __guess;
  do {
    __guess = __seen;
    __seen = __detail::__cas(__order, __scope, __address, __guess, __desired);
  } while (!(__seen == __guess));
}

} // namespace __detail
} // namespace scoped

#undef _SCOPED_THREAD_SANITIZER

#endif
