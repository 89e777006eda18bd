// Runs the library's own operations, in library/operations.cu.

#include "Gpu.h"

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <cstdint>

namespace fencelint::integration {
namespace {

std::vector<std::string> scopes() {
  if (builtForHopper)
    return {"block", "cluster", "device", "system"};
  return {"block", "device", "system"};
}

class LibraryAtScope : public GpuTest, public testing::WithParamInterface<std::string> {
protected:
  /// Few enough for bfloat16 to count them exactly.
  static constexpr unsigned contenders = 128;

  template <class... Arguments>
  static void run(const std::string &kernel, Grid grid, const Arguments &...arguments) {
    Kernels("library/operations").run(kernel + "_" + GetParam(), grid, arguments...);
  }

  /// The contenders, spread as widely as the scope allows.
  static Grid contention() {
    if (GetParam() == "block")
      return {1, contenders};
    const unsigned blocks = GetParam() == "cluster" ? 2 : 16;
    return {blocks, contenders / blocks};
  }
};

TEST_P(LibraryAtScope, LoadsAndStoresLeaveNeighboursAlone) {
  constexpr Grid grid{1, 32};
  for (const size_t size : {1, 2, 4, 8}) {
    std::vector<uint8_t> bytes(size * 6 * grid.threads()), expected(bytes.size());
    for (size_t i = 0; i < bytes.size(); ++i) {
      bytes[i] = 1 + i % 255;
      expected[i] = i / size % 2 == 1 ? bytes[i] : 0;
    }
    const Buffer<uint8_t> copy(bytes.size());
    run("copy" + std::to_string(size), grid, Buffer(bytes), copy);
    EXPECT_EQ(copy.read(), expected) << size << " bytes";
  }
}

TEST_P(LibraryAtScope, CompareExchangeLosesNoUpdate) {
  const Buffer<uint64_t> counters(6);
  run("count", contention(), counters);
  const uint64_t wide = builtForHopper ? contenders : 0;
  EXPECT_EQ(counters.read(),
            (std::vector<uint64_t>{contenders, contenders, contenders, 0, wide, 2 * wide}));
}

TEST_P(LibraryAtScope, AddsNarrowFloats) {
  const Buffer<uint16_t> sums(8);
  run("addNarrow", contention(), sums);
  const auto asHalf = [](float value) { return __half_raw(half(value)).x; };
  const auto asBfloat = [](float value) { return __nv_bfloat16_raw(nv_bfloat16(value)).x; };
  EXPECT_EQ(sums.read(), (std::vector<uint16_t>{asHalf(contenders), 0, asHalf(contenders),
                                                asHalf(2 * contenders), asBfloat(contenders), 0,
                                                asBfloat(contenders), asBfloat(2 * contenders)}));
}

TEST_P(LibraryAtScope, LockProtectsAPlainCounter) {
  const Buffer<unsigned> counter(1);
  run("lock", contention(), Buffer<unsigned>(1), counter);
  EXPECT_EQ(counter.read()[0], contenders);
}

INSTANTIATE_TEST_SUITE_P(Library, LibraryAtScope, testing::ValuesIn(scopes()),
                         [](const auto &test) { return test.param; });

constexpr unsigned turns = 2000;

unsigned freshTurns(const std::string &kernel) {
  const Buffer<unsigned> signal(1), payload(1), fresh(1);
  Kernels("library/operations").run(kernel, {2, 1}, signal, payload, turns, fresh);
  EXPECT_EQ(signal.read()[0], turns) << kernel << " gave up waiting";
  return fresh.read()[0];
}

using LibraryHandOff = GpuTest;

TEST_F(LibraryHandOff, NeverReadsAStalePayload) {
  for (const char *kernel : {"byStoreAndLoad", "bySeqCst", "byReadModifyWrite", "byFences"})
    EXPECT_EQ(freshTurns(kernel), turns) << kernel;
  if (freshTurns("withoutAcquire") == turns)
    GTEST_SKIP() << "this run shows nothing: the payload was fresh even without an acquire";
}

} // namespace
} // namespace fencelint::integration
