#pragma once

#include "checks/ptx/Program.h"
#include "test/random/Kernel.h"

#include "llvm/Support/Error.h"

#include <map>
#include <set>

namespace fencelint::test {

/// A kernel as a program of the model. It shares no code with the tool's analysis.
struct Reading {
  struct Register {
    size_t thread;
    unsigned index;
  };

  ptx::Program program;
  std::map<std::string, unsigned> globalWords;
  std::map<std::string, Register> results;
};

/// Reads the text of a random kernel, before or after a rewrite. Any other text is an error.
///
/// An order counts for what it promises, though the library's fences may give more.
llvm::Expected<Reading> readKernel(llvm::StringRef source, llvm::ArrayRef<ThreadIndex> threads);

/// What the host can find in global memory after each run in which no wait needs a second try.
llvm::Expected<std::set<std::string>> visibleOutcomes(const Reading &reading);

} // namespace fencelint::test
