// Device memory and a stopwatch for the GPU benchmarks.

#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <vector>

inline void require(cudaError_t status) {
  if (status == cudaSuccess)
    return;
  std::fprintf(stderr, "benchmark: %s\n", cudaGetErrorString(status));
  std::exit(2);
}

inline void printDevice() {
  cudaDeviceProp properties;
  require(cudaGetDeviceProperties(&properties, 0));
  std::printf("%s, CUDA %d.%d\n\n", properties.name, CUDART_VERSION / 1000,
              CUDART_VERSION % 1000 / 10);
}

template <class T> class DeviceArray {
public:
  explicit DeviceArray(size_t count) : count(count) {
    require(cudaMalloc(&elements, count * sizeof(T)));
    clear();
  }
  explicit DeviceArray(const std::vector<T> &values) : DeviceArray(values.size()) {
    upload(values);
  }
  DeviceArray(const DeviceArray &) = delete;
  DeviceArray &operator=(const DeviceArray &) = delete;
  ~DeviceArray() { cudaFree(elements); }

  T *get() const { return elements; }
  void clear() const { require(cudaMemset(elements, 0, count * sizeof(T))); }
  void upload(const std::vector<T> &values) const {
    require(cudaMemcpy(elements, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice));
  }
  std::vector<T> download() const {
    std::vector<T> values(count);
    require(cudaMemcpy(values.data(), elements, count * sizeof(T), cudaMemcpyDeviceToHost));
    return values;
  }

private:
  T *elements = nullptr;
  size_t count;
};

using Launch = std::function<void()>;

/// The launches take turns, so that a drifting clock affects all of them alike.
inline std::vector<float> medianMilliseconds(const std::vector<Launch> &launches,
                                             const std::function<void()> &reset) {
  constexpr int rounds = 41;
  cudaEvent_t start, stop;
  require(cudaEventCreate(&start));
  require(cudaEventCreate(&stop));
  std::vector<std::vector<float>> samples(launches.size());
  for (int round = 0; round != rounds; ++round) {
    for (size_t turn = 0; turn != launches.size(); ++turn) {
      const size_t index = (turn + round) % launches.size();
      reset();
      require(cudaEventRecord(start));
      launches[index]();
      require(cudaEventRecord(stop));
      require(cudaEventSynchronize(stop));
      require(cudaGetLastError());
      require(cudaEventElapsedTime(&samples[index].emplace_back(), start, stop));
    }
  }
  require(cudaEventDestroy(start));
  require(cudaEventDestroy(stop));
  std::vector<float> medians;
  for (std::vector<float> &times : samples) {
    std::ranges::nth_element(times, times.begin() + rounds / 2);
    medians.push_back(times[rounds / 2]);
  }
  return medians;
}
