// Thread scopes and memory orders.

#ifndef _SCOPED_DETAIL_CONSTANTS_H
#define _SCOPED_DETAIL_CONSTANTS_H

#include "traits.h"

namespace scoped {

// Each constant has a type of its own, so that it selects code at compile time. Enumerators, unlike
// variables, need no storage on the device however they are passed.
enum block_scope { block };
enum cluster_scope { cluster };
enum device_scope { device };
enum system_scope { system };

enum relaxed_order { relaxed };
enum acquire_order { acquire };
enum release_order { release };
enum acq_rel_order { acq_rel };
enum seq_cst_order { seq_cst };

namespace __detail {

/// Stands for an omitted order or scope, so that a static_assert can say what is missing.
struct __omitted {};

template <class _Scope>
using __is_scope = __one_of<_Scope, block_scope, cluster_scope, device_scope, system_scope>;

template <class _Order>
using __is_order =
    __one_of<_Order, relaxed_order, acquire_order, release_order, acq_rel_order, seq_cst_order>;
template <class _Order>
using __is_load_order = __one_of<_Order, relaxed_order, acquire_order, seq_cst_order>;
template <class _Order>
using __is_store_order = __one_of<_Order, relaxed_order, release_order, seq_cst_order>;

/// What is left of an order when nothing is written.
template <class _Order> struct __reading : __just<_Order> {};
template <> struct __reading<release_order> : __just<relaxed_order> {};
template <> struct __reading<acq_rel_order> : __just<acquire_order> {};
template <class _Order> using __read_order = typename __reading<_Order>::__type;

/// The weakest order that is as strong as both orders of a compare-exchange.
template <class _Success, class _Failure> struct __covering : __just<_Success> {};
template <class _Success> struct __covering<_Success, seq_cst_order> : __just<seq_cst_order> {};
template <> struct __covering<relaxed_order, acquire_order> : __just<acquire_order> {};
template <> struct __covering<release_order, acquire_order> : __just<acq_rel_order> {};

template <class _Left, class _Right>
using __if_comparable =
    typename __enable<(__is_order<_Left>::__value && __is_order<_Right>::__value) ||
                          (__is_scope<_Left>::__value && __is_scope<_Right>::__value),
                      bool>::__type;

} // namespace __detail

// As numbers all the constants are 0, so they have to be compared by type.
template <class _Left, class _Right>
_SCOPED_INLINE constexpr __detail::__if_comparable<_Left, _Right> operator==(_Left, _Right) {
  return __detail::__one_of<_Left, _Right>::__value;
}
template <class _Left, class _Right>
_SCOPED_INLINE constexpr __detail::__if_comparable<_Left, _Right> operator!=(_Left, _Right) {
  return !__detail::__one_of<_Left, _Right>::__value;
}

} // namespace scoped

#endif
