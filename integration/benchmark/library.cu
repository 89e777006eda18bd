// Times legacy calls, scoped and cuda::atomic_ref side by side, and prints a Markdown table.

#include "Timing.h"

#include <scoped/atomic.h>

#include <cuda/atomic>

#include <cstdio>
#include <type_traits>

namespace {

constexpr unsigned updates = 1U << 24;
constexpr unsigned threads = 256;
constexpr unsigned perThread = 16;
constexpr unsigned globalSlots = 1U << 20;
constexpr unsigned sharedSlots = 256;

enum class Api { Legacy, Scoped, Libcudacxx };
enum class Operation { Add, Max, Exchange, Swap, Load, Store, Fence };
enum class Place { Global, OneCounter, Shared, UnknownSpace };

template <class Order>
constexpr cuda::memory_order standardOrder =
    std::is_same_v<Order, scoped::relaxed_order>   ? cuda::memory_order_relaxed
    : std::is_same_v<Order, scoped::acquire_order> ? cuda::memory_order_acquire
    : std::is_same_v<Order, scoped::release_order> ? cuda::memory_order_release
    : std::is_same_v<Order, scoped::acq_rel_order> ? cuda::memory_order_acq_rel
                                                   : cuda::memory_order_seq_cst;

/// The two classes spell their members alike.
template <Operation operation, class Reference, class T, class Order>
__device__ T throughReference(Reference reference, T value, Order order) {
  if constexpr (operation == Operation::Add)
    return reference.fetch_add(value, order);
  else if constexpr (operation == Operation::Max)
    return reference.fetch_max(value, order);
  else if constexpr (operation == Operation::Exchange)
    return reference.exchange(value, order);
  else if constexpr (operation == Operation::Load)
    return reference.load(order);
  else if constexpr (operation == Operation::Swap)
    reference.compare_exchange_strong(value, value + 1, order);
  else
    reference.store(value, order);
  return value;
}

// NOLINTBEGIN(fencelint-*)
template <bool inBlock> __device__ void legacyFence() {
  inBlock ? __threadfence_block() : __threadfence();
}

/// What the order takes without a library: a relaxed call or a volatile access, and full fences.
template <Operation operation, class Order, bool inBlock, class T>
__device__ T throughLegacy(T *object, T value) {
  constexpr cuda::memory_order order = standardOrder<Order>;
  constexpr bool ordered = order != cuda::memory_order_relaxed;
  if constexpr (ordered && order != cuda::memory_order_acquire)
    legacyFence<inBlock>();
  if constexpr (operation == Operation::Add)
    value = atomicAdd(object, value);
  else if constexpr (operation == Operation::Max)
    value = atomicMax(object, value);
  else if constexpr (operation == Operation::Exchange)
    value = atomicExch(object, value);
  else if constexpr (operation == Operation::Swap)
    value = atomicCAS(object, value, value + 1);
  else if constexpr (operation == Operation::Load)
    value = *static_cast<volatile T *>(object);
  else
    *static_cast<volatile T *>(object) = value;
  if constexpr (ordered && order != cuda::memory_order_release && operation != Operation::Store)
    legacyFence<inBlock>();
  return value;
}

template <Api api, Operation operation, class Order, bool inBlock, class T>
__device__ T perform(T *object, T value) {
  using Scope = std::conditional_t<inBlock, scoped::block_scope, scoped::device_scope>;
  constexpr auto standardScope = inBlock ? cuda::thread_scope_block : cuda::thread_scope_device;
  if constexpr (operation == Operation::Fence) {
    *object = value;
    if constexpr (api == Api::Legacy)
      legacyFence<inBlock>();
    else if constexpr (api == Api::Scoped)
      scoped::atomic_thread_fence(Order(), Scope());
    else
      cuda::atomic_thread_fence(standardOrder<Order>, standardScope);
    return value;
  } else if constexpr (api == Api::Legacy) {
    return throughLegacy<operation, Order, inBlock>(object, value);
  } else if constexpr (api == Api::Scoped) {
    return throughReference<operation>(scoped::atomic_ref(*object, Scope()), value, Order());
  } else {
    return throughReference<operation>(cuda::atomic_ref<T, standardScope>(*object), value,
                                       standardOrder<Order>);
  }
}
// NOLINTEND(fencelint-*)

template <Api api, class T, Operation operation, class Order, Place place>
__global__ void run(T *global, T *const *indirect, T *sink) {
  __shared__ T shared[sharedSlots];
  if constexpr (place == Place::Shared) {
    shared[threadIdx.x] = T(0);
    __syncthreads();
  }
  T *const slots = place == Place::Shared         ? shared
                   : place == Place::UnknownSpace ? *indirect
                                                  : global;
  constexpr unsigned count = place == Place::Shared       ? sharedSlots
                             : place == Place::OneCounter ? 1
                                                          : globalSlots;
  constexpr bool usesResult = operation == Operation::Load || operation == Operation::Exchange ||
                              operation == Operation::Swap;
  unsigned random = blockIdx.x * threads + threadIdx.x;
  T total = T(0);
  for (unsigned step = 0; step != perThread; ++step) {
    random = random * 2654435761U + 12345;
    const T old = perform<api, operation, Order, place == Place::Shared>(
        slots + (random >> 8) % count, T(static_cast<int>(random >> 29)));
    if constexpr (usesResult)
      total += old;
  }
  if constexpr (place == Place::Shared) {
    __syncthreads();
    total += shared[threadIdx.x];
  }
  if (total == T(113))
    *sink = total;
}

struct Buffers {
  DeviceArray<double> slots{globalSlots};
  DeviceArray<double> sink{1};
  DeviceArray<double *> indirect{1};

  Buffers() { indirect.upload({slots.get()}); }
};

template <Api api, class T, Operation operation, class Order, Place place>
Launch launcher(const Buffers &buffers) {
  return [&buffers] {
    run<api, T, operation, Order, place><<<updates / perThread / threads, threads>>>(
        reinterpret_cast<T *>(buffers.slots.get()), reinterpret_cast<T **>(buffers.indirect.get()),
        reinterpret_cast<T *>(buffers.sink.get()));
  };
}

template <class T, Operation operation, Place place = Place::Global, class Order>
void row(const Buffers &buffers, const char *name, Order) {
  constexpr bool hasLegacy =
      sizeof(T) >= 4 && (operation != Operation::Max || std::is_integral_v<T>);
  std::vector<Launch> launches = {launcher<Api::Scoped, T, operation, Order, place>(buffers),
                                  launcher<Api::Libcudacxx, T, operation, Order, place>(buffers)};
  if constexpr (hasLegacy)
    launches.push_back(launcher<Api::Legacy, T, operation, Order, place>(buffers));
  const std::vector<float> times = medianMilliseconds(launches, [&] { buffers.slots.clear(); });
  std::printf("| %s | ", name);
  if (hasLegacy)
    std::printf("%.3f | %.3f | %.3f | %.2f", times[2], times[0], times[1], times[0] / times[2]);
  else
    std::printf("| %.3f | %.3f |", times[0], times[1]);
  std::printf(" | %.2f |\n", times[0] / times[1]);
}

} // namespace

int main() {
  using namespace scoped;
  using enum Operation;
  using enum Place;
  const Buffers buffers;
  printDevice();
  std::puts("| Milliseconds | Legacy | `scoped` | libcu++ | To legacy | To libcu++ |\n"
            "|---|--:|--:|--:|--:|--:|");
  row<int, Add>(buffers, "relaxed add", relaxed);
  row<int, Add, OneCounter>(buffers, "relaxed add, one counter", relaxed);
  row<int, Add, Shared>(buffers, "relaxed add, shared", relaxed);
  row<float, Add>(buffers, "relaxed add, `float`", relaxed);
  row<double, Add>(buffers, "relaxed add, `double`", relaxed);
  row<unsigned short, Add>(buffers, "relaxed add, 16 bits", relaxed);
  row<unsigned char, Add>(buffers, "relaxed add, 8 bits", relaxed);
  row<int, Max>(buffers, "relaxed max", relaxed);
  row<float, Max>(buffers, "relaxed max, `float`", relaxed);
  row<int, Exchange>(buffers, "relaxed exchange", relaxed);
  row<int, Swap>(buffers, "relaxed compare-exchange", relaxed);
  row<int, Load>(buffers, "relaxed load", relaxed);
  row<int, Load, Shared>(buffers, "relaxed load, shared", relaxed);
  row<int, Load, UnknownSpace>(buffers, "relaxed load, unknown space", relaxed);
  row<int, Store>(buffers, "relaxed store", relaxed);
  row<int, Load>(buffers, "acquire load", acquire);
  row<int, Store>(buffers, "release store", release);
  row<int, Swap>(buffers, "acquire compare-exchange", acquire);
  row<int, Add>(buffers, "release add", release);
  row<int, Add>(buffers, "acq_rel add", acq_rel);
  row<int, Add, Shared>(buffers, "acq_rel add, shared", acq_rel);
  row<int, Load>(buffers, "seq_cst load", seq_cst);
  row<int, Store>(buffers, "seq_cst store", seq_cst);
  row<int, Add>(buffers, "seq_cst add", seq_cst);
  row<int, Fence>(buffers, "store, acquire fence", acquire);
  row<int, Fence>(buffers, "store, release fence", release);
  row<int, Fence>(buffers, "store, seq_cst fence", seq_cst);
}
