// PTX fences, alone and around a relaxed read-modify-write.

#ifndef _SCOPED_DETAIL_CUDA_FENCE_H
#define _SCOPED_DETAIL_CUDA_FENCE_H

#include "../constants.h"
#include "../words.h"

namespace scoped {
namespace __detail {

// NOLINTBEGIN(fencelint-*)
_SCOPED_DEVICE void __fence(seq_cst_order, block_scope) { ::__threadfence_block(); }
_SCOPED_DEVICE void __fence(seq_cst_order, device_scope) { ::__threadfence(); }
_SCOPED_DEVICE void __fence(seq_cst_order, system_scope) { ::__threadfence_system(); }
#if __CUDA_ARCH__ >= 900
_SCOPED_DEVICE void __fence(seq_cst_order, cluster_scope) { ::__threadfence_cluster(); }
#else // Only an analyser gets this far.
_SCOPED_DEVICE void __fence(seq_cst_order, cluster_scope) { ::__threadfence(); }
#endif
// NOLINTEND(fencelint-*)

template <class _Scope> _SCOPED_DEVICE void __fence(relaxed_order, _Scope) {}

#define _SCOPED_FENCE_AT(_Order, _Scope, _Instruction)                                             \
  _SCOPED_DEVICE void __fence(_Order, _Scope) { asm volatile(_Instruction ::: "memory"); }
#define _SCOPED_FENCE(_Order, _Name)                                                               \
  _SCOPED_FENCE_AT(_Order, block_scope, _Name ".cta;")                                             \
  _SCOPED_FENCE_AT(_Order, cluster_scope, _Name ".cluster;")                                       \
  _SCOPED_FENCE_AT(_Order, device_scope, _Name ".gpu;")                                            \
  _SCOPED_FENCE_AT(_Order, system_scope, _Name ".sys;")

// ptxas accepts one-way fences below sm_90 too, but turns them into illegal instructions.
#if _SCOPED_ARCH >= 900 && _SCOPED_TOOLKIT >= 12080
_SCOPED_FENCE(acquire_order, "fence.acquire")
_SCOPED_FENCE(release_order, "fence.release")
_SCOPED_FENCE(acq_rel_order, "fence.acq_rel")
#elif _SCOPED_ARCH >= 700
_SCOPED_FENCE(acquire_order, "fence.acq_rel")
_SCOPED_FENCE(release_order, "fence.acq_rel")
_SCOPED_FENCE(acq_rel_order, "fence.acq_rel")
#else
template <class _Order, class _Scope> _SCOPED_DEVICE void __fence(_Order, _Scope __scope) {
  __detail::__fence(seq_cst, __scope);
}
#endif

#undef _SCOPED_FENCE
#undef _SCOPED_FENCE_AT

template <class _Before, class _After> struct __fence_pair {
  using __leading = _Before;
  using __trailing = _After;
};
template <class _Order> struct __fences : __fence_pair<relaxed_order, _Order> {};
template <> struct __fences<release_order> : __fence_pair<release_order, relaxed_order> {};
template <> struct __fences<acq_rel_order> : __fence_pair<release_order, acquire_order> {};
// Lustig et al. need `atom.acq_rel` after the `fence.sc`: a later store by this thread has to pass
// on what the operation acquired. A trailing fence that only acquires would not.
template <> struct __fences<seq_cst_order> : __fence_pair<seq_cst_order, acq_rel_order> {};

template <class _Order, class _Scope> _SCOPED_DEVICE void __before(_Order, _Scope __scope) {
  __detail::__fence(typename __fences<_Order>::__leading(), __scope);
}

/// With its result unused an operation could be compiled to `red`, whose read never acquires.
template <class _Tp> _SCOPED_DEVICE void __keep(const _Tp &__old) {
  using _Part = __if<(sizeof(_Tp) < 4), __word<_Tp>, unsigned>;
  struct _Parts {
    _Part __at[sizeof(_Tp) / sizeof(_Part)];
  } const __parts = __detail::__cast_bits<_Parts>(__old);
  unsigned __digest = 0;
  for (const _Part __part : __parts.__at)
    __digest ^= __part;
#if __CUDA_ARCH__ >= 900 // ptxas keeps `atom` before an acquiring fence by itself.
  asm volatile("" ::"r"(__digest) : "memory");
#else // The cheapest use that ptxas cannot remove: now and then, count a profiler event.
  asm volatile("{ .reg .pred rare; setp.eq.u32 rare, %0, 0xa5; @rare pmevent 15; }" ::"r"(__digest)
               : "memory");
#endif
}

template <class _Order, class _Scope, class _Tp>
_SCOPED_DEVICE void __after(_Order, _Scope __scope, const _Tp &__old) {
  using _Trailing = typename __fences<_Order>::__trailing;
  if (!__one_of<_Trailing, relaxed_order>::__value)
    __detail::__keep(__old);
  __detail::__fence(_Trailing(), __scope);
}

} // namespace __detail
} // namespace scoped

#endif
