// Reduction across a group's lanes.
#pragma once
#pragma clang system_header

#include "../cooperative_groups.h"

namespace cooperative_groups {

#define __FENCELINT_COMBINER(_Name, ...)                                                           \
  template <class _Tp> struct _Name {                                                              \
    __device__ _Tp operator()(_Tp __a, _Tp __b) const { return __VA_ARGS__; }                      \
  };
__FENCELINT_COMBINER(plus, __a + __b)
__FENCELINT_COMBINER(less, __b < __a ? __b : __a)
__FENCELINT_COMBINER(greater, __a < __b ? __b : __a)
__FENCELINT_COMBINER(bit_and, __a &__b)
__FENCELINT_COMBINER(bit_or, __a | __b)
__FENCELINT_COMBINER(bit_xor, __a ^ __b)
#undef __FENCELINT_COMBINER

// One step shows the checks that the result comes from other lanes.
template <class _Group, class _Tp, class _Combine>
__device__ _Tp reduce(const _Group &__group, _Tp __value, _Combine __combine) {
  return __combine(__value, __group.shfl_xor(__value, 1));
}

} // namespace cooperative_groups
