// What the tests of the library may use on the target being compiled for.
#pragma once

#include <scoped/atomic.h>

#include <type_traits>

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 900
#define FENCELINT_BEFORE_HOPPER 1
#define FENCELINT_PAIRED_BLOCKS
#else
#define FENCELINT_BEFORE_HOPPER 0
#define FENCELINT_PAIRED_BLOCKS __cluster_dims__(2)
#endif

#ifdef __CUDA_ARCH__
// Inlined, so that the compiler knows each access's address space.
#define FENCELINT_INLINE __forceinline__
#define FENCELINT_NO_UNROLL _Pragma("unroll 1")
#else
#define FENCELINT_INLINE
#define FENCELINT_NO_UNROLL
#endif

namespace fencelint::integration {

/// Every wait and retry gives up after this many attempts, so that none can hang a GPU.
constexpr unsigned patience = 1 << 22;

constexpr unsigned widestAccess = FENCELINT_BEFORE_HOPPER ? 8 : 16;

namespace scopes {
using block = scoped::block_scope;
using cluster =
    std::conditional_t<FENCELINT_BEFORE_HOPPER, scoped::device_scope, scoped::cluster_scope>;
using device = scoped::device_scope;
using system = scoped::system_scope;
} // namespace scopes

template <class Order, class Half>
using HalfOf = std::conditional_t<
    std::is_same_v<Order, scoped::seq_cst_order>, Order,
    std::conditional_t<std::is_same_v<Order, Half> || std::is_same_v<Order, scoped::acq_rel_order>,
                       Half, scoped::relaxed_order>>;

/// As much of an order as a load, or a store, can have.
template <class Order> using LoadOrder = HalfOf<Order, scoped::acquire_order>;
template <class Order> using StoreOrder = HalfOf<Order, scoped::release_order>;

} // namespace fencelint::integration
