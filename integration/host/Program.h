#pragma once

#include "Gpu.h"

#include <functional>

namespace fencelint::integration {

/// What a program computed, in a form that does not depend on the order in which threads ran.
using Result = std::vector<unsigned>;

struct Program {
  std::string name;
  std::string source; ///< The stem of its file in programs/.
  Result reference;   ///< Computed on the CPU.
  std::function<Result(const Kernels &)> run;
};

std::vector<Program> applications();
std::vector<Program> overloads();

/// The application that the deliberately wrong rewrite breaks.
Program roundRobin();

} // namespace fencelint::integration
