#pragma once

#include <cuda_runtime_api.h>
#include <gtest/gtest.h>

#include <memory>
#include <string>
#include <vector>

namespace fencelint::integration {

/// Whether the kernels were built with clusters, vector additions and 128-bit swaps.
inline constexpr bool builtForHopper = FENCELINT_GPU_ARCHITECTURE >= 90;

/// Throws, which fails the running test, unless `status` is success.
void check(cudaError_t status, const std::string &action);

/// A test that needs a GPU. Without one it is skipped, or fails if FENCELINT_REQUIRE_GPU is on.
class GpuTest : public testing::Test {
protected:
  void SetUp() override;
};

/// An array in device memory.
template <class T> class Buffer {
public:
  explicit Buffer(size_t zeros) : Buffer(std::vector<T>(zeros)) {}
  explicit Buffer(const std::vector<T> &values) : size(values.size()) {
    void *address = nullptr;
    check(cudaMalloc(&address, size * sizeof(T)), "allocating");
    memory.reset(address);
    check(cudaMemcpy(address, values.data(), size * sizeof(T), cudaMemcpyHostToDevice), "writing");
  }

  void *address() const { return memory.get(); }

  std::vector<T> read() const {
    std::vector<T> values(size);
    check(cudaMemcpy(values.data(), address(), size * sizeof(T), cudaMemcpyDeviceToHost),
          "reading");
    return values;
  }

private:
  size_t size;
  std::unique_ptr<void, decltype(&cudaFree)> memory{nullptr, cudaFree};
};

struct Grid {
  unsigned blocks, threadsPerBlock;

  constexpr unsigned threads() const { return blocks * threadsPerBlock; }
};

/// The kernels of one compiled source, such as "before/counting". They are loaded at run time, so
/// that several versions of one kernel can be in one test.
class Kernels {
public:
  explicit Kernels(const std::string &name);

  /// Runs a kernel to its end. Each argument is a Buffer or an unsigned.
  template <class... Arguments>
  void run(const std::string &kernel, Grid grid, const Arguments &...arguments) const {
    [&](auto... values) {
      launch(kernel, grid, {static_cast<void *>(&values)...});
    }(parameter(arguments)...);
  }

private:
  static unsigned parameter(unsigned number) { return number; }
  template <class T> static void *parameter(const Buffer<T> &buffer) { return buffer.address(); }

  void launch(const std::string &kernel, Grid grid, std::vector<void *> arguments) const;

  std::unique_ptr<CUlib_st, decltype(&cudaLibraryUnload)> library{nullptr, cudaLibraryUnload};
};

} // namespace fencelint::integration
