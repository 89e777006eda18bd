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
template <class _Order>
using __acquires = __one_of<_Order, acquire_order, acq_rel_order, seq_cst_order>;

/// The weakest order that is as strong as both orders of a compare-exchange.
template <class _Success, class _Failure> struct __covering {
  using __type = _Success;
};
template <class _Success> struct __covering<_Success, seq_cst_order> {
  using __type = seq_cst_order;
};
template <> struct __covering<relaxed_order, acquire_order> {
  using __type = acquire_order;
};
template <> struct __covering<release_order, acquire_order> {
  using __type = acq_rel_order;
};
template <class _Success, class _Failure>
using __covering_order = typename __covering<_Success, _Failure>::__type;

template <class _Scope> struct __checked_scope {
  static_assert(__is_scope<_Scope>::__value,
                "scoped: name a scope: scoped::block, cluster, device or system");
  static_assert(_SCOPED_ARCH >= 900 || !__one_of<_Scope, cluster_scope>::__value,
                "scoped: cluster scope needs sm_90 or later");

  // Carrying on with a valid scope keeps further errors from burying the one above.
  using __type = typename __select<__is_scope<_Scope>::__value, _Scope, device_scope>::__type;
};

template <class _Order> struct __checked_order {
  static_assert(__is_order<_Order>::__value,
                "scoped: name an order: scoped::relaxed, acquire, release, acq_rel or seq_cst");

  using __type = typename __select<__is_order<_Order>::__value, _Order, relaxed_order>::__type;
};

} // namespace __detail
} // namespace scoped

#endif
