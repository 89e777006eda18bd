#include "Gpu.h"

#include <stdexcept>

namespace fencelint::integration {

void check(cudaError_t status, const std::string &action) {
  if (status != cudaSuccess)
    throw std::runtime_error(action + ": " + cudaGetErrorString(status));
}

void GpuTest::SetUp() {
  cudaDeviceProp device{};
  const cudaError_t status = cudaGetDeviceProperties(&device, 0);
  if (status == cudaSuccess && 10 * device.major + device.minor >= FENCELINT_GPU_ARCHITECTURE)
    return;
  const std::string reason =
      status == cudaSuccess ? std::string(device.name) + " is older than FENCELINT_GPU_ARCHITECTURE"
                            : std::string("no GPU: ") + cudaGetErrorString(status);
  if (FENCELINT_REQUIRE_GPU)
    FAIL() << reason;
  GTEST_SKIP() << reason;
}

Kernels::Kernels(const std::string &name) {
  const std::string file = FENCELINT_KERNEL_DIR "/" + name + ".fatbin";
  cudaLibrary_t loaded = nullptr;
  check(cudaLibraryLoadFromFile(&loaded, file.c_str(), nullptr, nullptr, 0, nullptr, nullptr, 0),
        "loading " + file);
  library.reset(loaded);
}

void Kernels::launch(const std::string &kernel, Grid grid, std::vector<void *> arguments) const {
  cudaKernel_t function = nullptr;
  check(cudaLibraryGetKernel(&function, library.get(), kernel.c_str()), "finding " + kernel);
  check(cudaLaunchKernel(function, grid.blocks, grid.threadsPerBlock, arguments.data(), 0, nullptr),
        "launching " + kernel);
  check(cudaDeviceSynchronize(), "running " + kernel);
}

} // namespace fencelint::integration
