// The run-time checks of SCOPED_DEBUG.

#ifndef _SCOPED_DETAIL_DEBUG_H
#define _SCOPED_DETAIL_DEBUG_H

#include "words.h"

#ifdef SCOPED_DEBUG

#if _SCOPED_ON_NVIDIA
// What `assert` calls. Unlike that macro it ignores NDEBUG, and unlike `printf` it outlives a trap.
#if !_SCOPED_CLANG && !defined(__CUDACC_RTC__)
extern "C" __device__ void __assertfail(const char *, const char *, unsigned, const char *, size_t);
#endif
#define _SCOPED_FAIL(_Message) ::__assertfail(_Message, __FILE__, __LINE__, "scoped::atomic_ref", 1)
#define _SCOPED_IS_UNSHARED(_Address)                                                              \
  (::__isLocal(__detail::__probe(_Address)) || ::__isConstant(__detail::__probe(_Address)))
#elif _SCOPED_ON_AMD
#define _SCOPED_FAIL(_Message) __builtin_trap()
#define _SCOPED_IS_UNSHARED(_Address) __builtin_amdgcn_is_private(_Address)
#else
#include <stdio.h>
#include <stdlib.h>
#define _SCOPED_FAIL(_Message) (::fputs(_Message "\n", stderr), ::abort())
#define _SCOPED_IS_UNSHARED(_Address) false
#endif

#endif

namespace scoped {
namespace __detail {

template <class _Tp> _SCOPED_INLINE void __inspect(_Tp *__address) {
#ifdef SCOPED_DEBUG
  // Without `volatile` the compiler would take the type's alignment on trust.
  const volatile __word<_Tp *> __number = reinterpret_cast<__word<_Tp *>>(__address);
  if (__number % sizeof(_Tp) != 0)
    _SCOPED_FAIL("scoped: the object is not aligned to its size");
  if (_SCOPED_IS_UNSHARED(__address))
    _SCOPED_FAIL("scoped: the object is not in global or shared memory");
#else
  (void)__address;
#endif
}

} // namespace __detail
} // namespace scoped

#undef _SCOPED_IS_UNSHARED
#undef _SCOPED_FAIL

#endif
