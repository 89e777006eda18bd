// Fences, alone and around an operation.

#ifndef _SCOPED_DETAIL_FENCE_H
#define _SCOPED_DETAIL_FENCE_H

#include "constants.h"

namespace scoped {
namespace __detail {

// NOLINTBEGIN(fencelint-*)
_SCOPED_DEVICE void __fence(seq_cst_order, block_scope) { ::__threadfence_block(); }
_SCOPED_DEVICE void __fence(seq_cst_order, device_scope) { ::__threadfence(); }
_SCOPED_DEVICE void __fence(seq_cst_order, system_scope) { ::__threadfence_system(); }
#if _SCOPED_ARCH >= 900
_SCOPED_DEVICE void __fence(seq_cst_order, cluster_scope) { ::__threadfence_cluster(); }
#else
_SCOPED_DEVICE void __fence(seq_cst_order, cluster_scope); // __checked_scope rejects every use.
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
template <class _Scope> _SCOPED_DEVICE void __fence(acquire_order, _Scope __scope) {
  __detail::__fence(seq_cst, __scope);
}
template <class _Scope> _SCOPED_DEVICE void __fence(release_order, _Scope __scope) {
  __detail::__fence(seq_cst, __scope);
}
template <class _Scope> _SCOPED_DEVICE void __fence(acq_rel_order, _Scope __scope) {
  __detail::__fence(seq_cst, __scope);
}
#endif

#undef _SCOPED_FENCE
#undef _SCOPED_FENCE_AT

/// The fence that goes before a relaxed write to give it `_Order`.
template <class _Order>
using __leading_order =
    typename __select<__one_of<_Order, release_order, acq_rel_order>::__value, release_order,
                      typename __select<__one_of<_Order, seq_cst_order>::__value, seq_cst_order,
                                        relaxed_order>::__type>::__type;

/// Makes the relaxed read-modify-write that returned `__old` acquire, if the flag is set.
template <class _Scope, class _Tp>
_SCOPED_DEVICE void __acquire_after(__flag<false>, _Scope, const _Tp &) {}
template <class _Scope, class _Tp>
_SCOPED_DEVICE void __acquire_after(__flag<true>, _Scope __scope, const _Tp &__old) {
  // With its result unused the operation could be compiled to `red`, whose read never acquires.
  const unsigned __used = __detail::__cast_bits<unsigned char>(__old);
  asm volatile("" ::"r"(__used) : "memory");
  __detail::__fence(acquire, __scope);
}

} // namespace __detail

/// Orders this thread's memory accesses, as seen by the threads in the scope.
template <class _Order = __detail::__omitted, class _Scope = __detail::__omitted>
_SCOPED_DEVICE void atomic_thread_fence(_Order = _Order(), _Scope = _Scope()) {
  __detail::__fence(typename __detail::__checked_order<_Order>::__type(),
                    typename __detail::__checked_scope<_Scope>::__type());
}

} // namespace scoped

#endif
