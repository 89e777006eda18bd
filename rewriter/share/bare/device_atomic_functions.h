// The legacy atomics. The checks know them by their names and this file's, and never enter a body.
#pragma once
#pragma clang system_header

#ifdef __CUDA__
#define __FENCELINT_ATOMIC(_Name, _Tp)                                                             \
  static __inline__ __device__ _Tp _Name(_Tp *, _Tp __value) { return __value; }
#define __FENCELINT_SWAP(_Name, _Tp)                                                               \
  static __inline__ __device__ _Tp _Name(_Tp *, _Tp, _Tp __value) { return __value; }
#define __FENCELINT_WORDS(_Define, _Name)                                                          \
  _Define(_Name, int) _Define(_Name, unsigned) _Define(_Name, unsigned long long)
#define __FENCELINT_ALL_INTEGERS(_Name)                                                            \
  __FENCELINT_WORDS(__FENCELINT_ATOMIC, _Name) __FENCELINT_ATOMIC(_Name, long long)
#define __FENCELINT_ATOMICS(_Suffix)                                                               \
  __FENCELINT_WORDS(__FENCELINT_ATOMIC, atomicAdd##_Suffix)                                        \
  __FENCELINT_WORDS(__FENCELINT_ATOMIC, atomicExch##_Suffix)                                       \
  __FENCELINT_WORDS(__FENCELINT_SWAP, atomicCAS##_Suffix)                                          \
  __FENCELINT_ATOMIC(atomicAdd##_Suffix, float)                                                    \
  __FENCELINT_ATOMIC(atomicExch##_Suffix, float)                                                   \
  __FENCELINT_ATOMIC(atomicSub##_Suffix, int)                                                      \
  __FENCELINT_ATOMIC(atomicSub##_Suffix, unsigned)                                                 \
  __FENCELINT_ATOMIC(atomicInc##_Suffix, unsigned)                                                 \
  __FENCELINT_ATOMIC(atomicDec##_Suffix, unsigned)                                                 \
  __FENCELINT_ALL_INTEGERS(atomicMin##_Suffix)                                                     \
  __FENCELINT_ALL_INTEGERS(atomicMax##_Suffix)                                                     \
  __FENCELINT_ALL_INTEGERS(atomicAnd##_Suffix)                                                     \
  __FENCELINT_ALL_INTEGERS(atomicOr##_Suffix)                                                      \
  __FENCELINT_ALL_INTEGERS(atomicXor##_Suffix)

__FENCELINT_ATOMICS()

// The prelude sets this for the architectures that lack them.
#ifndef __SM_60_ATOMIC_FUNCTIONS_HPP__
__FENCELINT_ATOMICS(_block)
__FENCELINT_ATOMICS(_system)
__FENCELINT_ATOMIC(atomicAdd, double)
__FENCELINT_ATOMIC(atomicAdd_block, double)
__FENCELINT_ATOMIC(atomicAdd_system, double)
#endif
#endif
