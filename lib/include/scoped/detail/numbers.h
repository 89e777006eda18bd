// Sorts a user's type into a kind, and names the number that back ends compute with.

#ifndef _SCOPED_DETAIL_NUMBERS_H
#define _SCOPED_DETAIL_NUMBERS_H

#include "words.h"

// <cuda_fp16.h> and its kin are slow to parse and may be included after this header.
struct __half;
struct __half2;
struct __nv_bfloat16;
struct __nv_bfloat162;
struct __hip_bfloat16;
struct __hip_bfloat162;

namespace scoped {
namespace __detail {

enum __kind : unsigned {
  __opaque_kind = 1,
  __signed_kind = 2,
  __unsigned_kind = 4,
  __float_kind = 8,
  __pointer_kind = 16,
  __discrete_kind = 32, ///< bool and enums
};

template <__kind _Kind, class _Number, class _Element = _Number> struct __sorted {
  static constexpr __kind __kind_of = _Kind;
  using __number = _Number;
  using __element = _Element;
};

template <unsigned _Size> struct __signed_of_size : __just<long long> {};
template <> struct __signed_of_size<1> : __just<signed char> {};
template <> struct __signed_of_size<2> : __just<short> {};
template <> struct __signed_of_size<4> : __just<int> {};

template <class _Tp>
using __integer = __if<(static_cast<_Tp>(-1) < static_cast<_Tp>(1)),
                       __sorted<__signed_kind, typename __signed_of_size<sizeof(_Tp)>::__type>,
                       __sorted<__unsigned_kind, __word<_Tp>>>;

template <class _Tp, int _FractionBits> struct __floating : __sorted<__float_kind, _Tp> {
  static constexpr int __fraction_bits = _FractionBits;
};

template <class _Tp, bool _IsEnum = __is_enum(_Tp), class = _Tp>
struct __sort : __sorted<__opaque_kind, __word<_Tp>> {};

template <class _Tp, class _Element>
using __vector_of = __sorted<__sort<_Element>::__kind_of, _Tp, typename __sort<_Element>::__number>;

template <class _Tp>
struct __sort<_Tp, true>
    : __sorted<__sort<__underlying_type(_Tp)>::__kind_of == __opaque_kind ? __opaque_kind
                                                                          : __discrete_kind,
               typename __sort<__underlying_type(_Tp)>::__number> {};
template <class _Tp> struct __sort<_Tp *, false> : __sorted<__pointer_kind, __word<_Tp *>> {};

#define _SCOPED_SORT(_Type, ...)                                                                   \
  template <> struct __sort<_Type> : __VA_ARGS__ {}
#define _SCOPED_INTEGER(_Type) _SCOPED_SORT(_Type, __integer<_Type>)
#define _SCOPED_VECTOR(_Type, _Element) _SCOPED_SORT(::_Type, __vector_of<::_Type, _Element>)

_SCOPED_SORT(bool, __sorted<__discrete_kind, __word<bool>>);
_SCOPED_INTEGER(char);
_SCOPED_INTEGER(signed char);
_SCOPED_INTEGER(unsigned char);
_SCOPED_INTEGER(wchar_t);
#ifdef __cpp_char8_t
_SCOPED_INTEGER(char8_t);
#endif
_SCOPED_INTEGER(char16_t);
_SCOPED_INTEGER(char32_t);
_SCOPED_INTEGER(short);
_SCOPED_INTEGER(unsigned short);
_SCOPED_INTEGER(int);
_SCOPED_INTEGER(unsigned);
_SCOPED_INTEGER(long);
_SCOPED_INTEGER(unsigned long);
_SCOPED_INTEGER(long long);
_SCOPED_INTEGER(unsigned long long);

_SCOPED_SORT(float, __floating<float, 23>);
_SCOPED_SORT(double, __floating<double, 52>);
_SCOPED_SORT(::__half, __floating<::__half, 10>);
_SCOPED_SORT(::__nv_bfloat16, __floating<::__nv_bfloat16, 7>);
_SCOPED_SORT(::__hip_bfloat16, __floating<::__hip_bfloat16, 7>);
_SCOPED_VECTOR(__half2, ::__half);
_SCOPED_VECTOR(__nv_bfloat162, ::__nv_bfloat16);
_SCOPED_VECTOR(__hip_bfloat162, ::__hip_bfloat16);

#if _SCOPED_CUDA_SOURCE

_SCOPED_VECTOR(float2, float);
_SCOPED_VECTOR(float4, float);
_SCOPED_VECTOR(double2, double);
_SCOPED_VECTOR(char2, signed char);
_SCOPED_VECTOR(char4, signed char);
_SCOPED_VECTOR(uchar2, unsigned char);
_SCOPED_VECTOR(uchar4, unsigned char);
_SCOPED_VECTOR(short2, short);
_SCOPED_VECTOR(short4, short);
_SCOPED_VECTOR(ushort2, unsigned short);
_SCOPED_VECTOR(ushort4, unsigned short);
_SCOPED_VECTOR(int2, int);
_SCOPED_VECTOR(int4, int);
_SCOPED_VECTOR(uint2, unsigned);
_SCOPED_VECTOR(uint4, unsigned);
_SCOPED_VECTOR(long2, long);
_SCOPED_VECTOR(ulong2, unsigned long);
_SCOPED_VECTOR(longlong2, long long);
_SCOPED_VECTOR(ulonglong2, unsigned long long);

#else

// Here the name float2 may be undeclared, an alias or the user's own. So a vector is known by its
// shape: aligned to its size, and filled by the numbers x and y, or x, y, z and w.
template <class _Tp, class _Element = decltype(_Tp::x), class _Last = decltype(_Tp::y)>
__flag<sizeof(_Tp) == 2 * sizeof(_Element) && __one_of<_Element, _Last>::__value> __is_filled(_Tp *,
                                                                                              long);
template <class _Tp, class _Element = decltype(_Tp::x), class _Last = decltype(_Tp::w)>
__flag<sizeof(_Tp) == 4 * sizeof(_Element) && __one_of<_Element, _Last>::__value &&
       __one_of<_Element, decltype(_Tp::y)>::__value &&
       __one_of<_Element, decltype(_Tp::z)>::__value>
__is_filled(_Tp *, int);

template <class _Tp>
struct __sort<
    _Tp, false,
    typename __enable<decltype(__detail::__is_filled(static_cast<_Tp *>(nullptr), 0))::__value &&
                          alignof(_Tp) == sizeof(_Tp) && !__is_class(decltype(_Tp::x)) &&
                          (__sort<decltype(_Tp::x)>::__kind_of &
                           (__signed_kind | __unsigned_kind | __float_kind)) != 0,
                      _Tp>::__type> : __vector_of<_Tp, decltype(_Tp::x)> {};

#endif

#undef _SCOPED_VECTOR
#undef _SCOPED_INTEGER
#undef _SCOPED_SORT

template <class _Tp> using __number_of = typename __sort<_Tp>::__number;
template <class _Tp> using __element_of = typename __sort<_Tp>::__element;
template <class _Tp> using __is_vector = __flag<sizeof(__element_of<_Tp>) < sizeof(_Tp)>;

/// The bits of each element. A scalar has one.
template <class _Tp> struct __elements {
  static constexpr unsigned __count = sizeof(_Tp) / sizeof(__element_of<_Tp>);
  __word<__element_of<_Tp>> __at[__count];
};

/// What is added to a `_Tp`, and how that becomes a number.
template <class _Tp> struct __step {
  using __type = _Tp;
  static constexpr bool __exists = true;
};
template <class _Tp> struct __step<_Tp *> {
  using __type = __if<sizeof(long) == sizeof(_Tp *), long, long long>;
  // Only a function type stays unqualified under const.
  static constexpr bool __exists =
      !__one_of<__value_of<_Tp>, void>::__value && __read_only<const _Tp>::__value;
  static _SCOPED_INLINE __word<_Tp *> __scaled(__type __count) {
    return static_cast<__word<_Tp *>>(__count) * sizeof(__if<__exists, _Tp, char>);
  }
};

} // namespace __detail
} // namespace scoped

#endif
