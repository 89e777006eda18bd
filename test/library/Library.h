#pragma once

#include "test/support/Workspace.h"

namespace fencelint::test {

/// Compiles sources against the library, with every warning an error.
class Library : public Workspace {
protected:
  using Arguments = std::vector<std::string>;

  static std::string source(const std::string &name) {
    return FENCELINT_SOURCE_DIR "/test/library/sources/" + name;
  }

  ProcessResult nvcc(Arguments arguments) const {
    arguments.insert(arguments.begin(), {FENCELINT_NVCC, include, "-Werror=all-warnings",
                                         "-Xcompiler=-Wall,-Wextra,-Werror"});
    return run(arguments);
  }

  ProcessResult clang(Arguments arguments) const {
    arguments.insert(arguments.begin(), {clangPath, include, "-Wall", "-Wextra", "-Werror"});
    return run(arguments);
  }

  ProcessResult clangCuda(Arguments arguments) const {
    arguments.insert(arguments.begin(),
                     {"-xcuda", "--cuda-path=" FENCELINT_CUDA_DIR, "-Wno-unknown-cuda-version"});
    return clang(arguments);
  }

  /// What a compiler that has to succeed printed.
  static std::string output(const ProcessResult &result) {
    EXPECT_EQ(result.status, 0) << result.err;
    return result.out;
  }

private:
  static constexpr const char *include = "-I" FENCELINT_SOURCE_DIR "/lib/include";
  static constexpr const char *clangPath = FENCELINT_LLVM_BIN_DIR "/clang";
};

} // namespace fencelint::test
