// The host side and the CPU reference of each kernel in overloads.cu.

#include "Program.h"

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>

namespace fencelint::integration {
namespace {

/// One block for each scope, and one thread for each pair of samples.
constexpr unsigned sampleCount = 8;
constexpr Grid grid{3, sampleCount * sampleCount};

/// Small values of both signs, which are exact in every floating type. As unsigned integers they
/// lie at both ends of the range, and wrap when added.
template <class T> T sample(size_t index) {
  constexpr std::array<int, sampleCount> samples = {0, 1, 2, 5, 100, -1, -2, -77};
  return static_cast<T>(samples[index % sampleCount]);
}

template <class T> Result words(std::vector<T> cells, const std::vector<T> &olds) {
  cells.insert(cells.end(), olds.begin(), olds.end());
  Result result(cells.size() * sizeof(T) / sizeof(unsigned));
  std::memcpy(result.data(), cells.data(), result.size() * sizeof(unsigned));
  return result;
}

/// A kernel whose objects are `lanes` values of T. `update` gives a value after the operation.
template <class T, class Update>
Program overload(const std::string &kernel, Update update, size_t lanes = 1) {
  std::vector<T> initial, first, second, updated;
  for (size_t i = 0; i < grid.threads() * lanes; ++i) {
    initial.push_back(sample<T>(i));
    first.push_back(sample<T>(i / sampleCount));
    second.push_back(sample<T>(i + 3));
    updated.push_back(static_cast<T>(update(initial[i], first[i], second[i])));
  }
  return {kernel, "overloads", words(updated, initial), [=](const Kernels &kernels) {
            const Buffer<T> cells(initial), olds(initial.size());
            kernels.run(kernel, grid, cells, Buffer<T>(first), Buffer<T>(second), olds);
            return words(cells.read(), olds.read());
          }};
}

constexpr auto add = [](auto old, auto operand, auto) { return old + operand; };
constexpr auto addNarrow = [](float old, float operand, float) { return old + operand; };
constexpr auto subtract = [](auto old, auto operand, auto) { return old - operand; };
constexpr auto exchange = [](auto, auto desired, auto) { return desired; };
constexpr auto minimum = [](auto old, auto operand, auto) { return std::min(old, operand); };
constexpr auto maximum = [](auto old, auto operand, auto) { return std::max(old, operand); };
constexpr auto bitAnd = [](auto old, auto operand, auto) { return old & operand; };
constexpr auto bitOr = [](auto old, auto operand, auto) { return old | operand; };
constexpr auto bitXor = [](auto old, auto operand, auto) { return old ^ operand; };
constexpr auto increment = [](auto old, auto limit, auto) { return old >= limit ? 0 : old + 1; };
constexpr auto decrement = [](auto old, auto limit, auto) {
  return old == 0 || old > limit ? limit : old - 1;
};
constexpr auto compareAndSwap = [](auto old, auto expected, auto desired) {
  return old == expected ? desired : old;
};

Program fences() {
  return {"fences", "overloads", {15 * grid.threads()}, [](const Kernels &kernels) {
            const Buffer<unsigned> counter(1);
            kernels.run("fences", grid, counter);
            return counter.read();
          }};
}

} // namespace

std::vector<Program> overloads() {
  std::vector<Program> all = {
      overload<float>("add_float", add),
      overload<double>("add_double", add),
      overload<half>("addNarrow_half", addNarrow),
      overload<half>("addNarrow_half2", addNarrow, 2),
      overload<nv_bfloat16>("addNarrow_nv_bfloat16", addNarrow),
      overload<nv_bfloat16>("addNarrow_nv_bfloat162", addNarrow, 2),
      overload<int32_t>("subtract_i32", subtract),
      overload<uint32_t>("subtract_u32", subtract),
      overload<float>("exchange_float", exchange),
      overload<uint32_t>("increment_u32", increment),
      overload<uint32_t>("decrement_u32", decrement),
      overload<uint16_t>("compareAndSwapNarrow_u16", compareAndSwap),
      fences(),
  };
  const auto threeIntegers = [&](const std::string &name, auto update) {
    all.push_back(overload<int32_t>(name + "_i32", update));
    all.push_back(overload<uint32_t>(name + "_u32", update));
    all.push_back(overload<uint64_t>(name + "_u64", update));
  };
  const auto fourIntegers = [&](const std::string &name, auto update) {
    threeIntegers(name, update);
    all.push_back(overload<int64_t>(name + "_i64", update));
  };
  threeIntegers("add", add);
  threeIntegers("exchange", exchange);
  threeIntegers("compareAndSwap", compareAndSwap);
  fourIntegers("minimum", minimum);
  fourIntegers("maximum", maximum);
  fourIntegers("bitAnd", bitAnd);
  fourIntegers("bitOr", bitOr);
  fourIntegers("bitXor", bitXor);
  if (builtForHopper) {
    all.push_back(overload<float>("add_float2", add, 2));
    all.push_back(overload<float>("add_float4", add, 4));
    all.push_back(overload<__uint128_t>("exchange_u128", exchange));
    all.push_back(overload<__uint128_t>("compareAndSwap_u128", compareAndSwap));
  }
  return all;
}

} // namespace fencelint::integration
