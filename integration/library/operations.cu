// The library's operations that have no legacy twin. Every loop is bounded.

#include <scoped/atomic.h>

#include <cuda_bf16.h>
#include <cuda_fp16.h>

constexpr unsigned patience = 1 << 22;

// Copies the odd cells of `from`, three times over, with each order in turn.
template <class T, class Scope> __device__ void copyOddCells(const T *from, T *to, Scope scope) {
  const unsigned i = 6 * threadIdx.x + 1;
  const auto copy = [&](unsigned cell, auto loadOrder, auto storeOrder) {
    scoped::atomic_ref(to[cell], scope)
        .store(scoped::atomic_ref(from[cell], scope).load(loadOrder), storeOrder);
  };
  copy(i, scoped::relaxed, scoped::relaxed);
  copy(i + 2, scoped::acquire, scoped::release);
  copy(i + 4, scoped::seq_cst, scoped::seq_cst);
}

struct alignas(16) Wide {
  unsigned long long low, high;
};
template <class T> __device__ T successor(T value) { return value + 1; }
__device__ Wide successor(Wide value) { return {value.low + 1, value.high + 2}; }

// The first guess is usually wrong, so the loop ends only if a failure updates `expected`.
template <class T, class Scope> __device__ void countByCompareExchange(T *counter, Scope scope) {
  const scoped::atomic_ref object(*counter, scope);
  T expected{};
  for (unsigned attempt = 0; attempt < patience; ++attempt)
    if (threadIdx.x % 2
            ? object.compare_exchange_strong(expected, successor(expected), scoped::seq_cst)
            : object.compare_exchange_weak(expected, successor(expected), scoped::release,
                                           scoped::acquire))
      return;
}

template <class Scope> __device__ void addNarrowFloats(unsigned *words, Scope scope) {
  const auto add = [&](unsigned word, auto operand) {
    scoped::atomic_ref(reinterpret_cast<decltype(operand) &>(words[word]), scope)
        .fetch_add(operand, scoped::acq_rel);
  };
  add(0, half(1));
  add(1, half2(1, 2));
  add(2, nv_bfloat16(1));
  add(3, nv_bfloat162(1, 2));
}

template <class Scope>
__device__ void countUnderLock(unsigned *lock, unsigned *counter, Scope scope) {
  const scoped::atomic_ref held(*lock, scope);
  for (unsigned attempt = 0; attempt < patience; ++attempt) {
    if (held.exchange(1, scoped::acquire) == 0) {
      ++*counter;
      held.store(0, scoped::release);
      return;
    }
  }
}

#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 900
#define FROM_HOPPER(...) __VA_ARGS__
#else
#define FROM_HOPPER(...)
#endif

// clang-format off
#define KERNELS(scope, attribute) \
  extern "C" { \
  __global__ void copy1_##scope(const char *from, char *to) { copyOddCells(from, to, scoped::scope); } \
  __global__ void copy2_##scope(const half *from, half *to) { copyOddCells(from, to, scoped::scope); } \
  __global__ void copy4_##scope(const float *from, float *to) { copyOddCells(from, to, scoped::scope); } \
  __global__ void copy8_##scope(const int2 *from, int2 *to) { copyOddCells(from, to, scoped::scope); } \
  __global__ void attribute count_##scope(Wide *counters) { \
    countByCompareExchange(reinterpret_cast<unsigned short *>(&counters[0].low), scoped::scope); \
    countByCompareExchange(reinterpret_cast<int *>(&counters[0].high), scoped::scope); \
    countByCompareExchange(&counters[1].low, scoped::scope); \
    FROM_HOPPER(countByCompareExchange(&counters[2], scoped::scope);) \
  } \
  __global__ void attribute addNarrow_##scope(unsigned *words) { addNarrowFloats(words, scoped::scope); } \
  __global__ void attribute lock_##scope(unsigned *lock, unsigned *counter) { \
    countUnderLock(lock, counter, scoped::scope); \
  } \
  }
// clang-format on

KERNELS(block, )
KERNELS(device, )
KERNELS(system, )
FROM_HOPPER(KERNELS(cluster, __cluster_dims__(2)))

// Two blocks take turns to add one to `*payload`, and count the turns that began with the value
// that the other block left. Each turn leaves the payload in the block's own L1 cache, where it
// goes stale unless the next turn acquires.
template <class Publish, class Observe>
__device__ void takeTurns(unsigned *payload, unsigned turns, unsigned *fresh, Publish publish,
                          Observe observe) {
  for (unsigned turn = blockIdx.x; turn < turns; turn += 2) {
    for (unsigned attempt = 0; observe() != turn; ++attempt)
      if (attempt == patience)
        return;
    const unsigned found = *payload;
    *payload = turn + 1;
    scoped::atomic_ref(*fresh, scoped::device).fetch_add(found == turn, scoped::relaxed);
    publish(turn + 1);
  }
}

#define HAND_OFF(name, publish, observe)                                                           \
  extern "C" __global__ void name(unsigned *signal, unsigned *payload, unsigned turns,             \
                                  unsigned *fresh) {                                               \
    const scoped::atomic_ref flag(*signal, scoped::device);                                        \
    takeTurns(payload, turns, fresh, [&](unsigned next) { publish; }, [&] { return observe; });    \
  }

template <class Flag> __device__ void fenceThenStore(Flag flag, unsigned next) {
  scoped::atomic_thread_fence(scoped::release, scoped::device);
  flag.store(next, scoped::relaxed);
}

template <class Flag> __device__ unsigned loadThenFence(Flag flag) {
  const unsigned seen = flag.load(scoped::relaxed);
  scoped::atomic_thread_fence(scoped::acquire, scoped::device);
  return seen;
}

HAND_OFF(byStoreAndLoad, flag.store(next, scoped::release), flag.load(scoped::acquire))
HAND_OFF(bySeqCst, flag.store(next, scoped::seq_cst), flag.load(scoped::seq_cst))
HAND_OFF(byReadModifyWrite, flag.fetch_max(next, scoped::release),
         flag.fetch_or(0, scoped::acquire))
HAND_OFF(byFences, fenceThenStore(flag, next), loadThenFence(flag))
HAND_OFF(withoutAcquire, flag.store(next, scoped::release), flag.load(scoped::relaxed))
