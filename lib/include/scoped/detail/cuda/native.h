// The relaxed read-modify-write operations that have an instruction.

#ifndef _SCOPED_DETAIL_CUDA_NATIVE_H
#define _SCOPED_DETAIL_CUDA_NATIVE_H

#include "../arithmetic.h"
#include "forward.h"

// NOLINTBEGIN(fencelint-*)

#define _SCOPED_BY_CALL(_Scope, _Function, _Operation, ...)                                        \
  template <class _Order, class _Tp>                                                               \
  _SCOPED_DEVICE __only<_Tp, __VA_ARGS__> __native(_Operation, _Order, _Scope, _Tp *__address,     \
                                                   _Tp __operand) {                                \
    return _Function(__address, __operand);                                                        \
  }
#define _SCOPED_LEGACY(_Operation, _Function, ...)                                                 \
  _SCOPED_FUNCTION_BY_SCOPE(_SCOPED_BY_CALL, _Function, _Operation, __VA_ARGS__)

#define _SCOPED_IN_PTX(_Scope, _Operation, _Type, _Instruction, _Constraint)                       \
  template <class _Order>                                                                          \
  _SCOPED_DEVICE __late<_Order, _Type> __native(_Operation, _Order, _Scope, _Type *__address,      \
                                                __late<_Order, _Type> __operand) {                 \
    auto __old = __detail::__bits(__operand);                                                      \
    asm volatile(_Instruction " %0, [%1], %0;"                                                     \
                 : "+" _Constraint(__old)                                                          \
                 : "l"(__address)                                                                  \
                 : "memory");                                                                      \
    return __detail::__cast_bits<__late<_Order, _Type>>(__old);                                    \
  }

namespace scoped {
namespace __detail {

/// `_Tp`, which need not be complete until a template with the parameter `_Any` is instantiated.
template <class _Any, class _Tp> using __late = __if<sizeof(_Any) != 0, _Tp, void>;

_SCOPED_LEGACY(__op_exchange, atomicExch, int, unsigned, unsigned long long, float,
               __if<_SCOPED_CLANG, void, __word128>)
_SCOPED_LEGACY(__op_add, atomicAdd, int, unsigned, unsigned long long, float,
               __if<_SCOPED_ARCH >= 600, double, void>)
_SCOPED_LEGACY(__op_sub, atomicSub, int, unsigned)
_SCOPED_LEGACY(__op_and, atomicAnd, int, unsigned, long long, unsigned long long)
_SCOPED_LEGACY(__op_or, atomicOr, int, unsigned, long long, unsigned long long)
_SCOPED_LEGACY(__op_xor, atomicXor, int, unsigned, long long, unsigned long long)
_SCOPED_LEGACY(__op_min, atomicMin, int, long long)
_SCOPED_LEGACY(__op_max, atomicMax, int, long long)
_SCOPED_LEGACY(__op_inc, atomicInc, unsigned)
_SCOPED_LEGACY(__op_dec, atomicDec, unsigned)

#if _SCOPED_CLANG && __CUDA_ARCH__ >= 600
// Clang compiles the unsigned _block and _system forms of min and max as signed.
#define _SCOPED_UNSIGNED_EXTREMES(_Scope, _Atom)                                                   \
  _SCOPED_IN_PTX(_Scope, __op_min, unsigned, _Atom ".min.u32", "r")                                \
  _SCOPED_IN_PTX(_Scope, __op_max, unsigned, _Atom ".max.u32", "r")                                \
  _SCOPED_IN_PTX(_Scope, __op_min, unsigned long long, _Atom ".min.u64", "l")                      \
  _SCOPED_IN_PTX(_Scope, __op_max, unsigned long long, _Atom ".max.u64", "l")
_SCOPED_UNSIGNED_EXTREMES(block_scope, "atom.cta")
_SCOPED_UNSIGNED_EXTREMES(system_scope, "atom.sys")
#undef _SCOPED_UNSIGNED_EXTREMES
_SCOPED_BY_CALL(__device_or_cluster, ::atomicMin, __op_min, unsigned, unsigned long long)
_SCOPED_BY_CALL(__device_or_cluster, ::atomicMax, __op_max, unsigned, unsigned long long)
#else
_SCOPED_LEGACY(__op_min, atomicMin, unsigned, unsigned long long)
_SCOPED_LEGACY(__op_max, atomicMax, unsigned, unsigned long long)
#endif

// CUDA adds 16-bit floats only at device scope, which serves for a block too. The call is not
// qualified, because its header may come after this one.
#define _SCOPED_SHORT_FLOATS(...)                                                                  \
  _SCOPED_BY_CALL(block_scope, atomicAdd, __op_add, __VA_ARGS__)                                   \
  _SCOPED_BY_CALL(__device_or_cluster, atomicAdd, __op_add, __VA_ARGS__)
// From CUDA 12.2 the packed forms exist everywhere, as loops where they have to be.
#if _SCOPED_ARCH >= 700 || (_SCOPED_ARCH == __CUDA_ARCH__ && _SCOPED_TOOLKIT >= 12020)
_SCOPED_SHORT_FLOATS(::__half2, ::__nv_bfloat162)
#elif _SCOPED_ARCH >= 600
_SCOPED_SHORT_FLOATS(::__half2)
#endif
#if _SCOPED_ARCH >= 600
_SCOPED_IN_PTX(system_scope, __op_add, ::__half2, "atom.sys.add.noftz.f16x2", "r")
#endif
#if _SCOPED_ARCH >= 700
_SCOPED_SHORT_FLOATS(::__half, ::__nv_bfloat16)
_SCOPED_IN_PTX(system_scope, __op_add, ::__half, "atom.sys.add.noftz.f16", "h")
#endif
#undef _SCOPED_SHORT_FLOATS

#if _SCOPED_ARCH >= 900
_SCOPED_IN_PTX(system_scope, __op_add, ::__nv_bfloat16, "atom.sys.add.noftz.bf16", "h")
_SCOPED_IN_PTX(system_scope, __op_add, ::__nv_bfloat162, "atom.sys.add.noftz.bf16x2", "r")

// The vector instruction traps outside global memory. nvcc warns about a shared address even on the
// branch that is not taken, so that branch is shown another.
#define _SCOPED_VECTOR_ADD(_Scope, _Function, ...)                                                 \
  template <class _Order, class _Tp>                                                               \
  _SCOPED_DEVICE __only<_Tp, __VA_ARGS__> __native(__op_add, _Order, _Scope, _Tp *__address,       \
                                                   _Tp __operand) {                                \
    if (::__isGlobal(__address))                                                                   \
      return _Function(::__isShared(__address) ? reinterpret_cast<_Tp *>(16) : __address,          \
                       __operand);                                                                 \
    auto __parts = __detail::__cast_bits<__elements<_Tp>>(__operand);                              \
    float *__target = __detail::__pointer_as<float>(__address);                                    \
    for (unsigned &__part : __parts.__at)                                                          \
      __part = __detail::__bits(_Function(__target++, __detail::__cast_bits<float>(__part)));      \
    return __detail::__cast_bits<_Tp>(__parts);                                                    \
  }
#if !_SCOPED_CLANG // Clang deletes a call to its own function when the result is unused.
_SCOPED_FUNCTION_BY_SCOPE(_SCOPED_VECTOR_ADD, atomicAdd, ::float2, ::float4)
#endif
#undef _SCOPED_VECTOR_ADD
#endif

} // namespace __detail
} // namespace scoped

#undef _SCOPED_IN_PTX
#undef _SCOPED_LEGACY
#undef _SCOPED_BY_CALL

// NOLINTEND(fencelint-*)

#endif
