// Sources that the tests of several folders use.

#pragma once

#include "llvm/Support/FormatVariadic.h"

namespace fencelint::test {

/// A kernel named `huge`, on the last line, whose calls double at each of 30 levels.
inline std::string tooLargeToAnalyse() {
  constexpr int depth = 30;
  std::string text = "__device__ void f0(int *p) { *p += 1; }\n";
  for (int level = 1; level <= depth; ++level)
    text += llvm::formatv("__device__ void f{0}(int *p) {{ f{1}(p); f{1}(p + 1); }\n", level,
                          level - 1);
  return text + llvm::formatv(
                    "__global__ void huge(int *p) {{ f{0}(p); *(volatile int *)p = 1; }\n", depth)
                    .str();
}

} // namespace fencelint::test
