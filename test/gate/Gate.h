#pragma once

#include "test/cli/Command.h"

namespace fencelint::test {

/// A hand-off with three legacy calls, which is right as long as `fence` is one.
inline std::string handOff(const std::string &fence, const std::string &name = "relay") {
  return "__global__ void " + name +
         "(int *data, int *ready, int *out) {\n"
         "  if (blockIdx.x == 0) {\n"
         "    *data = 42;\n"
         "    " +
         fence +
         "\n"
         "    atomicExch(ready, 1);\n"
         "  } else {\n"
         "    while (atomicAdd(ready, 0) == 0) {}\n"
         "    __threadfence();\n"
         "    out[blockIdx.x] = *data;\n"
         "  }\n"
         "}\n";
}

} // namespace fencelint::test
