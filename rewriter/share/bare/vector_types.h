// The vector types, their make_ functions, and dim3.
#pragma once
#pragma clang system_header

#include "host_defines.h"

// Projects test for the toolkit's include guard.
#define __VECTOR_TYPES_H__

#define __FENCELINT_VECTOR(_Name, _Tp, _Alignment, _Members, ...)                                  \
  typedef struct __align__(_Alignment) _Name {                                                     \
    _Tp _Members;                                                                                  \
  } _Name;                                                                                         \
  static __inline__ __host__ __device__ _Name make_##_Name(__VA_ARGS__)
#define __FENCELINT_XY x, y
#define __FENCELINT_XYZ x, y, z
#define __FENCELINT_XYZW x, y, z, w
#define __FENCELINT_FOUR(_Name, _Tp, _Alignment)                                                   \
  __FENCELINT_VECTOR(_Name, _Tp, _Alignment, __FENCELINT_XYZW, _Tp x, _Tp y, _Tp z, _Tp w) {       \
    _Name __made;                                                                                  \
    __made.x = x;                                                                                  \
    __made.y = y;                                                                                  \
    __made.z = z;                                                                                  \
    __made.w = w;                                                                                  \
    return __made;                                                                                 \
  }
#define __FENCELINT_VECTORS(_Stem, _Tp)                                                            \
  __FENCELINT_VECTOR(_Stem##1, _Tp, sizeof(_Tp), x, _Tp x) {                                       \
    _Stem##1 __made;                                                                               \
    __made.x = x;                                                                                  \
    return __made;                                                                                 \
  }                                                                                                \
  __FENCELINT_VECTOR(_Stem##2, _Tp, 2 * sizeof(_Tp), __FENCELINT_XY, _Tp x, _Tp y) {               \
    _Stem##2 __made;                                                                               \
    __made.x = x;                                                                                  \
    __made.y = y;                                                                                  \
    return __made;                                                                                 \
  }                                                                                                \
  __FENCELINT_VECTOR(_Stem##3, _Tp, sizeof(_Tp), __FENCELINT_XYZ, _Tp x, _Tp y, _Tp z) {           \
    _Stem##3 __made;                                                                               \
    __made.x = x;                                                                                  \
    __made.y = y;                                                                                  \
    __made.z = z;                                                                                  \
    return __made;                                                                                 \
  }                                                                                                \
  __FENCELINT_FOUR(_Stem##4, _Tp, sizeof(_Tp) < 4 ? 4 * sizeof(_Tp) : 16)
#define __FENCELINT_WIDE_VECTORS(_Stem, _Tp)                                                       \
  __FENCELINT_VECTORS(_Stem, _Tp)                                                                  \
  __FENCELINT_FOUR(_Stem##4_16a, _Tp, 16)                                                          \
  __FENCELINT_FOUR(_Stem##4_32a, _Tp, 32)
__FENCELINT_VECTORS(char, signed char)
__FENCELINT_VECTORS(uchar, unsigned char)
__FENCELINT_VECTORS(short, short)
__FENCELINT_VECTORS(ushort, unsigned short)
__FENCELINT_VECTORS(int, int)
__FENCELINT_VECTORS(uint, unsigned)
__FENCELINT_VECTORS(float, float)
__FENCELINT_WIDE_VECTORS(long, long)
__FENCELINT_WIDE_VECTORS(ulong, unsigned long)
__FENCELINT_WIDE_VECTORS(longlong, long long)
__FENCELINT_WIDE_VECTORS(ulonglong, unsigned long long)
__FENCELINT_WIDE_VECTORS(double, double)

typedef struct dim3 {
  unsigned x, y, z;
#ifdef __cplusplus
  __host__ __device__ __FENCELINT_CONSTEXPR dim3(unsigned __x = 1, unsigned __y = 1,
                                                 unsigned __z = 1)
      : x(__x), y(__y), z(__z) {}
  __host__ __device__ __FENCELINT_CONSTEXPR dim3(uint3 __size)
      : x(__size.x), y(__size.y), z(__size.z) {}
  __host__ __device__ operator uint3() const { return make_uint3(x, y, z); }
#endif
} dim3;
