#pragma once

#include "checks/ptx/litmus/Litmus.h"

#include <gtest/gtest.h>

namespace fencelint::test {

/// Each thread's instructions, with `;` between them.
using Threads = std::vector<std::string>;

/// A test of `exists (condition)`, in which `span` is the least scope that holds any two threads.
std::string litmusText(const Threads &threads, ptx::Scope span, llvm::StringRef condition);

/// Whether the model allows an outcome that satisfies the condition. Bad text fails the test.
testing::AssertionResult allows(const Threads &threads, ptx::Scope span, llvm::StringRef condition);

} // namespace fencelint::test
