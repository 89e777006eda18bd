// A small CUDA program that is drawn from a seed.

#pragma once

#include "test/random/oracle/Thread.h"

namespace fencelint::test {

struct Actor {
  std::string kernel;
  oracle::Placement placement; ///< Without its kernel.
};

struct Program {
  unsigned seed = 0;
  std::string protocols;
  std::string text;   ///< What the tool is given.
  std::string unseen; ///< Another file's kernel, or one that runs the host's part.
  std::vector<Actor> actors;
  std::vector<Actor> actorsOfVariant;

  /// Whether it has another build, with `-DVARIANT=1`.
  bool hasVariant() const { return llvm::StringRef(text).contains("VARIANT"); }
};

Program drawProgram(unsigned seed);

} // namespace fencelint::test
