// The relaxed read-modify-write operations. Each is a struct with `__accepts<T>` and
// `__apply(scope, address, operands...)`, for block, device and system scope.
//
// They call CUDA's own functions wherever one exists: nothing else gives the same machine code,
// because inline PTX hides the address space from the compiler.

#ifndef _SCOPED_DETAIL_OPERATIONS_H
#define _SCOPED_DETAIL_OPERATIONS_H

#include "constants.h"

// NOLINTBEGIN(fencelint-*)

// The calls are qualified, so that no overload from the namespace of a user's type is chosen.
#define _SCOPED_FORWARD_AT(_Scope, _Function)                                                      \
  template <class _Tp, class... _Operands>                                                         \
  static _SCOPED_DEVICE _Tp __apply(_Scope, _Tp *__address, _Operands... __operands) {             \
    return ::_Function(__address, __operands...);                                                  \
  }

#if _SCOPED_ARCH >= 600
#define _SCOPED_FORWARD(_Function)                                                                 \
  _SCOPED_FORWARD_AT(block_scope, _Function##_block)                                               \
  _SCOPED_FORWARD_AT(device_scope, _Function)                                                      \
  _SCOPED_FORWARD_AT(system_scope, _Function##_system)
#else // Only device scope exists here; atomic_ref rejects system scope.
#define _SCOPED_FORWARD(_Function)                                                                 \
  _SCOPED_FORWARD_AT(block_scope, _Function)                                                       \
  _SCOPED_FORWARD_AT(device_scope, _Function)
#endif

#define _SCOPED_OPERATION(_Name, _Function, ...)                                                   \
  struct _Name {                                                                                   \
    template <class _Tp> using __accepts = __one_of<_Tp, __VA_ARGS__>;                             \
    _SCOPED_FORWARD(_Function)                                                                     \
  }

namespace scoped {
namespace __detail {

_SCOPED_OPERATION(__legacy_add, atomicAdd, int, unsigned, unsigned long long, float);
_SCOPED_OPERATION(__legacy_exchange, atomicExch, int, unsigned, unsigned long long, float);
_SCOPED_OPERATION(__legacy_cas, atomicCAS, int, unsigned, unsigned long long);
_SCOPED_OPERATION(__legacy_min, atomicMin, int, unsigned, long long, unsigned long long);
_SCOPED_OPERATION(__legacy_max, atomicMax, int, unsigned, long long, unsigned long long);
_SCOPED_OPERATION(__op_sub, atomicSub, int, unsigned);
_SCOPED_OPERATION(__op_and, atomicAnd, int, unsigned, long long, unsigned long long);
_SCOPED_OPERATION(__op_or, atomicOr, int, unsigned, long long, unsigned long long);
_SCOPED_OPERATION(__op_xor, atomicXor, int, unsigned, long long, unsigned long long);
_SCOPED_OPERATION(__op_inc, atomicInc, unsigned);
_SCOPED_OPERATION(__op_dec, atomicDec, unsigned);

#if _SCOPED_CLANG && _SCOPED_ARCH >= 600

// Clang compiles the unsigned _block and _system forms of min and max as signed.
#define _SCOPED_PTX_AT(_Scope, _Word, _Instruction, _Constraint)                                   \
  static _SCOPED_DEVICE _Word __apply(_Scope, _Word *__address, _Word __operand) {                 \
    _Word __old;                                                                                   \
    asm volatile(_Instruction " %0, [%1], %2;"                                                     \
                 : "=" _Constraint(__old)                                                          \
                 : "l"(__address), _Constraint(__operand)                                          \
                 : "memory");                                                                      \
    return __old;                                                                                  \
  }
#define _SCOPED_EXTREMUM(_Name, _Legacy, _Suffix)                                                  \
  struct _Name : _Legacy {                                                                         \
    using _Legacy::__apply;                                                                        \
    _SCOPED_PTX_AT(block_scope, unsigned, "atom.cta" _Suffix ".u32", "r")                          \
    _SCOPED_PTX_AT(system_scope, unsigned, "atom.sys" _Suffix ".u32", "r")                         \
    _SCOPED_PTX_AT(block_scope, unsigned long long, "atom.cta" _Suffix ".u64", "l")                \
    _SCOPED_PTX_AT(system_scope, unsigned long long, "atom.sys" _Suffix ".u64", "l")               \
  }
_SCOPED_EXTREMUM(__op_min, __legacy_min, ".min");
_SCOPED_EXTREMUM(__op_max, __legacy_max, ".max");
#undef _SCOPED_EXTREMUM
#undef _SCOPED_PTX_AT

#else
using __op_min = __legacy_min;
using __op_max = __legacy_max;
#endif

} // namespace __detail
} // namespace scoped

#undef _SCOPED_OPERATION
#undef _SCOPED_FORWARD
#undef _SCOPED_FORWARD_AT

// NOLINTEND(fencelint-*)

#endif
