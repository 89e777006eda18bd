// Relaxed addition, which has the most types and the most gaps between architectures.

#ifndef _SCOPED_DETAIL_ADD_H
#define _SCOPED_DETAIL_ADD_H

#include "exchange.h"

// <cuda_fp16.h> and <cuda_bf16.h> are slow to parse and may be included after this header. Their
// functions are found by argument-dependent lookup when a template below is instantiated.
struct __half;
struct __half2;
struct __nv_bfloat16;
struct __nv_bfloat162;

namespace scoped {
namespace __detail {

template <class _Tp> _SCOPED_DEVICE _Tp __sum(__flag<false> /*packed*/, _Tp __a, _Tp __b) {
  return __hadd(__a, __b);
}
template <class _Tp> _SCOPED_DEVICE _Tp __sum(__flag<true> /*packed*/, _Tp __a, _Tp __b) {
  return __hadd2(__a, __b);
}
_SCOPED_DEVICE double __sum(__flag<false>, double __a, double __b) { return __a + __b; }

/// For a type and scope with no CUDA function. It compares bits, so a NaN cannot hang it.
struct __add_by_cas {
  template <class _Scope, class _Tp>
  static _SCOPED_DEVICE _Tp __apply(_Scope __scope, _Tp *__address, _Tp __operand) {
    using _Packed = __flag<__one_of<_Tp, ::__half2, ::__nv_bfloat162>::__value>;
    __word<_Tp> *const __target = reinterpret_cast<__word<_Tp> *>(__address);
    __word<_Tp> __seen = __detail::__load(relaxed, __scope, __target);
    __word<_Tp> __guess;
    do {
      __guess = __seen;
      const _Tp __next = __detail::__sum(_Packed(), __detail::__cast_bits<_Tp>(__guess), __operand);
      __seen = __op_cas::__apply(__scope, __target, __guess, __detail::__bits(__next));
    } while (__seen != __guess);
    return __detail::__cast_bits<_Tp>(__seen);
  }
};

/// The native vector addition is atomic only for each element, so this is no weaker.
struct __add_by_element {
  template <class _Scope, class _Tp>
  static _SCOPED_DEVICE _Tp __apply(_Scope __scope, _Tp *__address, _Tp __operand) {
    struct _Elements {
      float __at[sizeof(_Tp) / sizeof(float)];
    } __elements = __detail::__cast_bits<_Elements>(__operand);
    float *__target = reinterpret_cast<float *>(__address);
    for (float &__element : __elements.__at)
      __element = __legacy_add::__apply(__scope, __target++, __element);
    return __detail::__cast_bits<_Tp>(__elements);
  }
};

/// CUDA adds 16-bit floats only at device scope, which serves for a block too.
struct __add_narrow_float {
  template <class _Scope, class _Tp>
  static _SCOPED_DEVICE _Tp __apply(_Scope, _Tp *__address, _Tp __operand) {
    return atomicAdd(__address, __operand); // NOLINT(fencelint-*)
  }
  template <class _Tp>
  static _SCOPED_DEVICE _Tp __apply(system_scope, _Tp *__address, _Tp __operand) {
    return __add_by_cas::__apply(system, __address, __operand);
  }
};

template <class _Tp>
struct __adder : __select<__legacy_add::__accepts<_Tp>::__value, __legacy_add, void> {};
template <> struct __adder<double> : __select<_SCOPED_ARCH >= 600, __legacy_add, __add_by_cas> {};
template <>
struct __adder<::float2> : __select<_SCOPED_ARCH >= 900, __legacy_add, __add_by_element> {};
template <> struct __adder<::float4> : __adder<::float2> {};
template <>
struct __adder<::__half> : __select<_SCOPED_ARCH >= 700, __add_narrow_float, __add_by_cas> {};
template <>
struct __adder<::__half2> : __select<_SCOPED_ARCH >= 600, __add_narrow_float, __add_by_cas> {};
template <> struct __adder<::__nv_bfloat16> : __adder<::__half> {};
template <> struct __adder<::__nv_bfloat162> : __adder<::__half> {};

struct __op_add {
  template <class _Tp>
  using __accepts = __flag<!__one_of<typename __adder<_Tp>::__type, void>::__value>;

  template <class _Scope, class _Tp>
  static _SCOPED_DEVICE _Tp __apply(_Scope __scope, _Tp *__address, _Tp __operand) {
    return __adder<_Tp>::__type::__apply(__scope, __address, __operand);
  }
};

} // namespace __detail
} // namespace scoped

#endif
