#pragma once

#include <string>
#include <vector>

namespace fencelint::test {

struct ThreadIndex {
  unsigned block = 0;
  unsigned thread = 0;
};

struct Kernel {
  unsigned seed = 0;
  std::vector<ThreadIndex> threads; ///< Those that do more than meet at barriers.
  /// CUDA source, a statement to a line. Each `@` stands for a number that keeps its names apart
  /// from those of the other kernels in a file.
  std::vector<std::string> lines;

  std::string source(size_t number) const;
};

Kernel randomKernel(unsigned seed);

/// The kernel without one of its statements, in each way that there is.
std::vector<Kernel> smallerKernels(const Kernel &kernel);

} // namespace fencelint::test
