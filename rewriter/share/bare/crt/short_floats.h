// What the two 16-bit floats have in common. `_One` is the type and `_Two` a pair of them; `_Stem`
// is how the conversions name it.
#pragma once
#pragma clang system_header

#include "../cuda_runtime.h"

#define __FENCELINT_ANYWHERE __host__ __device__

#define __FENCELINT_NUMBER(_One, _Stem, _Tp)                                                       \
  __FENCELINT_ANYWHERE _One(_Tp __value) : __x(__float2##_Stem(__value).__x) {}                    \
  __FENCELINT_ANYWHERE operator _Tp() const { return __##_Stem##2float(*this); }

#define __FENCELINT_SHORT_TYPES(_One, _Two, _Stem)                                                 \
  struct _One;                                                                                     \
  struct _One##_raw {                                                                              \
    unsigned short x;                                                                              \
  };                                                                                               \
  struct __align__(4) _Two##_raw {                                                                 \
    unsigned short x, y;                                                                           \
  };                                                                                               \
  __FENCELINT_ANYWHERE _One __float2##_Stem(float);                                                \
  __FENCELINT_ANYWHERE float __##_Stem##2float(_One);                                              \
  struct _One {                                                                                    \
    _One() = default;                                                                              \
    __FENCELINT_ANYWHERE constexpr _One(const _One##_raw &__raw) : __x(__raw.x) {}                 \
    __FENCELINT_ANYWHERE operator _One##_raw() const { return {__x}; }                             \
    __FENCELINT_ANYWHERE _One(double __value) : __x(__float2##_Stem(__value).__x) {}               \
    __FENCELINT_ANYWHERE operator bool() const { return __x << 1 & 0xffff; }                       \
    __FENCELINT_NUMBER(_One, _Stem, float)                                                         \
    __FENCELINT_NUMBER(_One, _Stem, short)                                                         \
    __FENCELINT_NUMBER(_One, _Stem, unsigned short)                                                \
    __FENCELINT_NUMBER(_One, _Stem, int)                                                           \
    __FENCELINT_NUMBER(_One, _Stem, unsigned)                                                      \
    __FENCELINT_NUMBER(_One, _Stem, long)                                                          \
    __FENCELINT_NUMBER(_One, _Stem, unsigned long)                                                 \
    __FENCELINT_NUMBER(_One, _Stem, long long)                                                     \
    __FENCELINT_NUMBER(_One, _Stem, unsigned long long)                                            \
  protected:                                                                                       \
    unsigned short __x;                                                                            \
  };                                                                                               \
  struct __align__(4) _Two {                                                                       \
    _One x, y;                                                                                     \
    _Two() = default;                                                                              \
    /* As in the toolkit, a pair is copied as one word, and not trivially. */                      \
    __FENCELINT_ANYWHERE _Two(const _Two &__other) { *this = __other; }                            \
    __FENCELINT_ANYWHERE _Two &operator=(const _Two &__other) {                                    \
      *reinterpret_cast<unsigned *>(this) = *reinterpret_cast<const unsigned *>(&__other);         \
      return *this;                                                                                \
    }                                                                                              \
    __FENCELINT_ANYWHERE constexpr _Two(const _One &__low, const _One &__high)                     \
        : x(__low), y(__high) {}                                                                   \
    __FENCELINT_ANYWHERE _Two(const _Two##_raw &);                                                 \
    __FENCELINT_ANYWHERE operator _Two##_raw() const;                                              \
  };

#define __FENCELINT_ROUNDED(_Result, _Name, _Tp)                                                   \
  __FENCELINT_ANYWHERE _Result _Name##_rn(_Tp), _Name##_rz(_Tp), _Name##_rd(_Tp), _Name##_ru(_Tp);
#define __FENCELINT_INTEGER(_One, _Stem, _Name, _Tp)                                               \
  __FENCELINT_ROUNDED(_One, __##_Name##2##_Stem, _Tp)                                              \
  __FENCELINT_ROUNDED(_Tp, __##_Stem##2##_Name, _One)

#define __FENCELINT_SHORT_CONVERSIONS(_One, _Two, _Stem)                                           \
  __FENCELINT_ROUNDED(_One, __float2##_Stem, float)                                                \
  __FENCELINT_INTEGER(_One, _Stem, int, int)                                                       \
  __FENCELINT_INTEGER(_One, _Stem, uint, unsigned)                                                 \
  __FENCELINT_INTEGER(_One, _Stem, short, short)                                                   \
  __FENCELINT_INTEGER(_One, _Stem, ushort, unsigned short)                                         \
  __FENCELINT_INTEGER(_One, _Stem, ll, long long)                                                  \
  __FENCELINT_INTEGER(_One, _Stem, ull, unsigned long long)                                        \
  __FENCELINT_ANYWHERE _One __double2##_Stem(double), __low2##_Stem(_Two), __high2##_Stem(_Two),   \
      __short_as_##_Stem(short), __ushort_as_##_Stem(unsigned short);                              \
  __FENCELINT_ANYWHERE _Two __float2##_Stem##2_rn(float), __floats2##_Stem##2_rn(float, float),    \
      __float22##_Stem##2_rn(float2), __##_Stem##2##_Stem##2(_One),                                \
      __halves2##_Stem##2(_One, _One), make_##_Stem##2(_One, _One), __low2##_Stem##2(_Two),        \
      __high2##_Stem##2(_Two), __lows2##_Stem##2(_Two, _Two), __highs2##_Stem##2(_Two, _Two),      \
      __lowhigh2highlow(_Two);                                                                     \
  __FENCELINT_ANYWHERE float __low2float(_Two), __high2float(_Two);                                \
  __FENCELINT_ANYWHERE float2 __##_Stem##22float2(_Two);                                           \
  __FENCELINT_ANYWHERE short __##_Stem##_as_short(_One);                                           \
  __FENCELINT_ANYWHERE unsigned short __##_Stem##_as_ushort(_One);                                 \
  __FENCELINT_ANYWHERE int __hisinf(_One);

#define __FENCELINT_OPERATOR(_Tp, _Sign)                                                           \
  __FENCELINT_ANYWHERE _Tp operator _Sign(const _Tp &, const _Tp &);                               \
  __FENCELINT_ANYWHERE inline _Tp &operator _Sign## = (_Tp & __left, const _Tp &__right) {         \
    return __left = __left _Sign __right;                                                          \
  }

#define __FENCELINT_SHORT_OPERATORS(_Tp)                                                           \
  __FENCELINT_OPERATOR(_Tp, +)                                                                     \
  __FENCELINT_OPERATOR(_Tp, -)                                                                     \
  __FENCELINT_OPERATOR(_Tp, *)                                                                     \
  __FENCELINT_OPERATOR(_Tp, /)                                                                     \
  __FENCELINT_ANYWHERE _Tp operator+(const _Tp &), operator-(const _Tp &);                         \
  __FENCELINT_ANYWHERE bool operator==(const _Tp &, const _Tp &),                                  \
  operator!=(const _Tp &, const _Tp &), operator<(const _Tp &, const _Tp &),                       \
                                        operator<=(const _Tp &, const _Tp &),                      \
                                        operator>(const _Tp &, const _Tp &),                       \
                                        operator>=(const _Tp &, const _Tp &);

/// `_Lanes` is nothing for one number and 2 for a pair.
#define __FENCELINT_SHORT_FUNCTIONS(_Tp, _Truth, _Lanes)                                           \
  __FENCELINT_ANYWHERE _Tp __hadd##_Lanes(_Tp, _Tp), __hsub##_Lanes(_Tp, _Tp),                     \
      __hmul##_Lanes(_Tp, _Tp), __h##_Lanes##div(_Tp, _Tp), __hmin##_Lanes(_Tp, _Tp),              \
      __hmax##_Lanes(_Tp, _Tp), __hfma##_Lanes(_Tp, _Tp, _Tp), __hneg##_Lanes(_Tp),                \
      __habs##_Lanes(_Tp);                                                                         \
  __FENCELINT_ANYWHERE _Truth __heq##_Lanes(_Tp, _Tp), __hne##_Lanes(_Tp, _Tp),                    \
      __hlt##_Lanes(_Tp, _Tp), __hle##_Lanes(_Tp, _Tp), __hgt##_Lanes(_Tp, _Tp),                   \
      __hge##_Lanes(_Tp, _Tp), __hisnan##_Lanes(_Tp);                                              \
  __device__ _Tp h##_Lanes##sqrt(_Tp), h##_Lanes##rsqrt(_Tp), h##_Lanes##rcp(_Tp),                 \
      h##_Lanes##exp(_Tp), h##_Lanes##exp2(_Tp), h##_Lanes##log(_Tp), h##_Lanes##log2(_Tp),        \
      h##_Lanes##sin(_Tp), h##_Lanes##cos(_Tp), h##_Lanes##floor(_Tp), h##_Lanes##ceil(_Tp),       \
      h##_Lanes##rint(_Tp), h##_Lanes##trunc(_Tp);                                                 \
  __device__ _Tp __ldg(const _Tp *), __shfl_sync(unsigned, _Tp, int, int = 32),                    \
      __shfl_xor_sync(unsigned, _Tp, int, int = 32),                                               \
      __shfl_up_sync(unsigned, _Tp, unsigned, int = 32),                                           \
      __shfl_down_sync(unsigned, _Tp, unsigned, int = 32);
