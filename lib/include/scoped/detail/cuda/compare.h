// Relaxed compare-and-swap, and the 16-byte exchange.

#ifndef _SCOPED_DETAIL_CUDA_COMPARE_H
#define _SCOPED_DETAIL_CUDA_COMPARE_H

#include "../arithmetic.h"
#include "forward.h"

// NOLINTBEGIN(fencelint-*)

#define _SCOPED_CAS_BY_CALL(_Scope, _Function, ...)                                                \
  template <class _Order, class _Word>                                                             \
  _SCOPED_DEVICE __only<_Word, __VA_ARGS__> __cas(_Order, _Scope, _Word *__address,                \
                                                  _Word __expected, _Word __desired) {             \
    return _Function(__address, __expected, __desired);                                            \
  }
#define _SCOPED_CAS_IN_PTX(_Scope, _Word, _Instruction, _Constraint)                               \
  template <class _Order>                                                                          \
  _SCOPED_DEVICE _Word __cas(_Order, _Scope, _Word *__address, _Word __expected,                   \
                             _Word __desired) {                                                    \
    _Word __old;                                                                                   \
    asm volatile(_Instruction " %0, [%1], %2, %3;"                                                 \
                 : "=" _Constraint(__old)                                                          \
                 : "l"(__address), _Constraint(__expected), _Constraint(__desired)                 \
                 : "memory");                                                                      \
    return __old;                                                                                  \
  }
#define _SCOPED_WIDE_IN_PTX(_Scope, _Qualifier)                                                    \
  template <class _Order>                                                                          \
  _SCOPED_DEVICE __word128 __cas(_Order, _Scope, __word128 *__address, __word128 __old,            \
                                 __word128 __new) {                                                \
    asm volatile("{ .reg .b128 old, new; mov.b128 old, {%0, %1}; mov.b128 new, {%3, %4};\n\t"      \
                 "atom" _Qualifier ".cas.b128 old, [%2], old, new;\n\tmov.b128 {%0, %1}, old; }"   \
                 : "+l"(__old.__low), "+l"(__old.__high)                                           \
                 : "l"(__address), "l"(__new.__low), "l"(__new.__high)                             \
                 : "memory");                                                                      \
    return __old;                                                                                  \
  }                                                                                                \
  template <class _Order>                                                                          \
  _SCOPED_DEVICE __word128 __native(__op_exchange, _Order, _Scope, __word128 *__address,           \
                                    __word128 __new) {                                             \
    __word128 __old;                                                                               \
    asm volatile("{ .reg .b128 old, new; mov.b128 new, {%3, %4};\n\t"                              \
                 "atom" _Qualifier ".exch.b128 old, [%2], new;\n\tmov.b128 {%0, %1}, old; }"       \
                 : "=l"(__old.__low), "=l"(__old.__high)                                           \
                 : "l"(__address), "l"(__new.__low), "l"(__new.__high)                             \
                 : "memory");                                                                      \
    return __old;                                                                                  \
  }

namespace scoped {
namespace __detail {

enum : unsigned { __smallest_cas = _SCOPED_ARCH >= 700 ? 2 : 4 };

#if _SCOPED_ARCH >= 700
_SCOPED_CAS_IN_PTX(block_scope, unsigned short, "atom.cta.cas.b16", "h")
_SCOPED_CAS_IN_PTX(system_scope, unsigned short, "atom.sys.cas.b16", "h")
#endif

_SCOPED_FUNCTION_BY_SCOPE(_SCOPED_CAS_BY_CALL, atomicCAS, unsigned, unsigned long long,
                          __if<_SCOPED_CLANG, void, __word128>)

#if _SCOPED_CLANG

// Clang declares no 16-bit or 128-bit function.
_SCOPED_CAS_IN_PTX(__device_or_cluster, unsigned short, "atom.gpu.cas.b16", "h")
_SCOPED_WIDE_IN_PTX(block_scope, ".cta")
_SCOPED_WIDE_IN_PTX(__device_or_cluster, ".gpu")
_SCOPED_WIDE_IN_PTX(system_scope, ".sys")

// Clang makes its atomicCAS seq_cst at system scope. A user's relaxed call keeps that, so that a
// migration changes nothing. The library's own loops and ordered calls do not pay for it.
#define _SCOPED_PLAIN_CAS(_Word, _Instruction, _Constraint)                                        \
  _SCOPED_CAS_IN_PTX(__device_or_cluster, _Word, _Instruction, _Constraint)                        \
  _SCOPED_DEVICE _Word __users_cas(relaxed_order, device_scope, _Word *__address,                  \
                                   _Word __expected, _Word __desired) {                            \
    return ::atomicCAS(__address, __expected, __desired);                                          \
  }
_SCOPED_PLAIN_CAS(unsigned, "atom.cas.b32", "r")
_SCOPED_PLAIN_CAS(unsigned long long, "atom.cas.b64", "l")
#undef _SCOPED_PLAIN_CAS

#elif _SCOPED_ARCH >= 700
_SCOPED_CAS_BY_CALL(__device_or_cluster, ::atomicCAS, unsigned short)
#endif

} // namespace __detail
} // namespace scoped

#undef _SCOPED_WIDE_IN_PTX
#undef _SCOPED_CAS_IN_PTX
#undef _SCOPED_CAS_BY_CALL

// NOLINTEND(fencelint-*)

#endif
