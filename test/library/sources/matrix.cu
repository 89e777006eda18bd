// One kernel for every operation, order and scope, named operation_order_scope.

#include <scoped/atomic.h>

#define KERNEL(name, order, scope, statement)                                                      \
  extern "C" __global__ void name##_##order##_##scope(int *data) {                                 \
    const auto object = scoped::make_atomic_ref(data[threadIdx.x], scoped::scope);                 \
    (void)object;                                                                                  \
    statement;                                                                                     \
  }
#define LOAD(order, scope) KERNEL(load, order, scope, object.load(scoped::order))
#define STORE(order, scope) KERNEL(store, order, scope, object.store(1, scoped::order))
#define ADD(order, scope) KERNEL(add, order, scope, object.fetch_add(1, scoped::order))
#define FENCE(order, scope)                                                                        \
  KERNEL(fence, order, scope, scoped::atomic_thread_fence(scoped::order, scoped::scope))
#define COMPARE(success, failure, scope)                                                           \
  KERNEL(compare_##success, failure, scope, int expected = 0;                                      \
         object.compare_exchange_weak(expected, 1, scoped::success, scoped::failure))

// clang-format off
#define ORDERS(Define, scope) \
  Define(relaxed, scope) Define(acquire, scope) Define(release, scope) Define(acq_rel, scope) \
  Define(seq_cst, scope)
#define EVERYTHING(scope) \
  LOAD(relaxed, scope) LOAD(acquire, scope) LOAD(seq_cst, scope) \
  STORE(relaxed, scope) STORE(release, scope) STORE(seq_cst, scope) \
  ORDERS(ADD, scope) ORDERS(FENCE, scope) \
  COMPARE(relaxed, relaxed, scope) COMPARE(relaxed, acquire, scope) \
  COMPARE(release, relaxed, scope) COMPARE(release, acquire, scope) \
  COMPARE(acquire, seq_cst, scope)
// clang-format on

EVERYTHING(block)
EVERYTHING(device)
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 600
EVERYTHING(system)
#endif
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 900
EVERYTHING(cluster)
#endif
