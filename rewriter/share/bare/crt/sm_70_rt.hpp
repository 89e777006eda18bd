// Clang's intrinsics include this by name for sm_70 and later.
#pragma once
#pragma clang system_header

template <class _Tp> __device__ unsigned __match_any_sync(unsigned, _Tp);
template <class _Tp> __device__ unsigned __match_all_sync(unsigned, _Tp, int *);
__device__ void __nanosleep(unsigned);
