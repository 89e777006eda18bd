// Message passing and store buffering between pairs of threads, with each order and scope.

#include "Litmus.h"
#include "Target.h"

using namespace fencelint::integration;

template <class Scope, class Order> struct Accesses {
  static __device__ void write(unsigned *object, unsigned value) {
    scoped::atomic_store(object, value, StoreOrder<Order>(), Scope());
  }
  static __device__ unsigned read(unsigned *object) {
    return scoped::atomic_load(object, LoadOrder<Order>(), Scope());
  }
};

template <class Scope, class WriteOrder, class ReadOrder = WriteOrder> struct Modifications {
  static __device__ void write(unsigned *object, unsigned value) {
    scoped::atomic_max(object, value, WriteOrder(), Scope());
  }
  static __device__ unsigned read(unsigned *object) {
    return scoped::atomic_or(object, 0, ReadOrder(), Scope());
  }
};

// On 16 bits, where the library has a compare-and-swap loop of its own.
template <class Scope, class Order> struct Loops {
  static __device__ void write(unsigned *object, unsigned value) {
    scoped::atomic_max(reinterpret_cast<unsigned short *>(object), value, Order(), Scope());
  }
  static __device__ unsigned read(unsigned *object) {
    return scoped::atomic_or(reinterpret_cast<unsigned short *>(object), 0, Order(), Scope());
  }
};

template <class Scope, class Before, class After = Before> struct Fences {
  static __device__ void write(unsigned *object, unsigned value) {
    scoped::atomic_thread_fence(Before(), Scope());
    scoped::atomic_store(object, value, scoped::relaxed, Scope());
  }
  static __device__ unsigned read(unsigned *object) {
    const unsigned value = scoped::atomic_load(object, scoped::relaxed, Scope());
    scoped::atomic_thread_fence(After(), Scope());
    return value;
  }
};

template <class Scope> struct FenceBetween {
  static __device__ void write(unsigned *object, unsigned value) {
    scoped::atomic_store(object, value, scoped::relaxed, Scope());
    scoped::atomic_thread_fence(scoped::seq_cst, Scope());
  }
  static __device__ unsigned read(unsigned *object) {
    return scoped::atomic_load(object, scoped::relaxed, Scope());
  }
};

// The two sides take turns to advance a plain payload. Each turn leaves the payload in that side's
// L1 cache, where it goes stale unless the next turn acquires.
struct MessagePassing {
  template <class Way> static __device__ void run(LitmusPair &pair, unsigned side) {
    unsigned *signal = &pair.cells[0].value, *payload = &pair.cells[1].value;
    for (unsigned round = 0; round < litmusRounds; ++round) {
      const unsigned turn = 2 * round + side;
      for (unsigned attempt = 0; Way::read(signal) != turn; ++attempt)
        if (attempt == patience)
          return;
      pair.seen[side][round] = *payload;
      *payload = turn + 1;
      Way::write(signal, turn + 1);
    }
    pair.finished[side] = true;
  }
};

// Each side counts up in its own cell, and reads the other's after every write.
struct StoreBuffering {
  template <class Way> static __device__ void run(LitmusPair &pair, unsigned side) {
    run<Way>(pair, side, &pair.cells[side].value, &pair.cells[1 - side].value);
  }

  template <class Way>
  static __device__ void run(LitmusPair &pair, unsigned side, unsigned *written, unsigned *read) {
    const scoped::atomic_ref arrived(pair.arrived, scoped::device);
    arrived.fetch_add(1, scoped::relaxed);
    for (unsigned attempt = 0; arrived.load(scoped::relaxed) != 2; ++attempt)
      if (attempt == patience)
        return;
    FENCELINT_NO_UNROLL
    for (unsigned round = 0; round < litmusRounds; ++round) {
      Way::write(written, round + 1);
      pair.seen[side][round] = Way::read(read);
    }
    pair.finished[side] = true;
  }
};

// A cluster's blocks are equally far from any cell in global memory, where the control shows
// nothing. So each writes to the other's shared memory, which is slow, and reads its own.
template <class Way> __device__ void bufferStoresInCluster(LitmusPair &pair, unsigned side) {
#if !FENCELINT_BEFORE_HOPPER
  __shared__ unsigned own;
  if (threadIdx.x == 0)
    own = 0;
  __cluster_barrier_arrive();
  __cluster_barrier_wait();
  if (threadIdx.x == 0)
    StoreBuffering::run<Way>(
        pair, side, static_cast<unsigned *>(__cluster_map_shared_rank(&own, 1 - side)), &own);
  __syncwarp();
  __cluster_barrier_arrive();
  __cluster_barrier_wait();
#endif
}

// Puts the two sides as far apart as the scope allows: in two warps, in the two blocks of a
// cluster, or in different clusters.
template <class Test, class Scope, class Way> __device__ void runPairs(LitmusPair *pairs) {
  unsigned pair = blockIdx.x % litmusPairs, side = blockIdx.x / litmusPairs;
  bool takesPart = threadIdx.x == 0;
  if (std::is_same_v<Scope, scoped::cluster_scope>) {
    pair = blockIdx.x / 2;
    side = blockIdx.x % 2;
    if (std::is_same_v<Test, StoreBuffering>)
      return bufferStoresInCluster<Way>(pairs[pair], side);
  } else if (std::is_same_v<Scope, scoped::block_scope>) {
    takesPart = side == 0 && threadIdx.x % warpSize == 0;
    side = threadIdx.x / warpSize;
  }
  if (takesPart)
    Test::template run<Way>(pairs[pair], side);
}

using Relaxed = scoped::relaxed_order;
using Acquire = scoped::acquire_order;
using Release = scoped::release_order;
using AcqRel = scoped::acq_rel_order;
using SeqCst = scoped::seq_cst_order;

#define KERNEL(Test, name, scope, ...)                                                             \
  extern "C" __global__ void FENCELINT_PAIRED_BLOCKS Test##_##name##_##scope(LitmusPair *pairs) {  \
    using Scope = scopes::scope;                                                                   \
    runPairs<Test, Scope, __VA_ARGS__>(pairs);                                                     \
  }

#define KERNELS(scope)                                                                             \
  KERNEL(MessagePassing, relaxed, scope, Accesses<Scope, Relaxed>)                                 \
  KERNEL(MessagePassing, releaseAcquire, scope, Accesses<Scope, AcqRel>)                           \
  KERNEL(MessagePassing, seqCst, scope, Accesses<Scope, SeqCst>)                                   \
  KERNEL(MessagePassing, releaseAcquireRmw, scope, Modifications<Scope, Release, Acquire>)         \
  KERNEL(MessagePassing, acqRelRmw, scope, Modifications<Scope, AcqRel>)                           \
  KERNEL(MessagePassing, seqCstRmw, scope, Modifications<Scope, SeqCst>)                           \
  KERNEL(MessagePassing, acqRelLoop, scope, Loops<Scope, AcqRel>)                                  \
  KERNEL(MessagePassing, releaseAcquireFences, scope, Fences<Scope, Release, Acquire>)             \
  KERNEL(MessagePassing, acqRelFences, scope, Fences<Scope, AcqRel>)                               \
  KERNEL(MessagePassing, seqCstFences, scope, Fences<Scope, SeqCst>)                               \
  KERNEL(StoreBuffering, relaxed, scope, Accesses<Scope, Relaxed>)                                 \
  KERNEL(StoreBuffering, seqCst, scope, Accesses<Scope, SeqCst>)                                   \
  KERNEL(StoreBuffering, seqCstRmw, scope, Modifications<Scope, SeqCst>)                           \
  KERNEL(StoreBuffering, seqCstLoop, scope, Loops<Scope, SeqCst>)                                  \
  KERNEL(StoreBuffering, seqCstFence, scope, FenceBetween<Scope>)

KERNELS(block)
KERNELS(cluster)
KERNELS(device)
KERNELS(system)
