#pragma once

#include "test/support/Workspace.h"

#include <ostream>

namespace fencelint::test {

enum class Compiler { Nvcc, Nvcc12, ClangCuda, Hip, Gcc, Clang };

/// A compiler, and for CUDA the architecture: 90 for sm_90.
struct Target {
  Compiler compiler;
  int arch = 0;
};

/// nvcc 13 has no architecture below sm_75.
inline Target nvccFor(int arch) { return {arch < 75 ? Compiler::Nvcc12 : Compiler::Nvcc, arch}; }

/// Prints a name such as `nvcc12_sm_50`, which CTest puts into the test's.
std::ostream &operator<<(std::ostream &stream, const Target &target);

/// Compiles sources against the library, with every warning an error.
class Library : public Workspace {
protected:
  using Arguments = std::vector<std::string>;

  static constexpr const char *includeFolder = FENCELINT_SOURCE_DIR "/lib/include";

  static std::string source(const std::string &name) {
    return FENCELINT_SOURCE_DIR "/test/library/sources/" + name;
  }

  /// A file of the CUDA 12 toolkit that `./dev test` installs.
  static std::string cuda12(const std::string &name) {
    return FENCELINT_BINARY_DIR "/cuda12/" + name;
  }

  /// Marks the test as skipped if that toolkit lacks the file. Stops the test only from SetUp().
  static void requireCuda12(const std::string &name);

  ProcessResult compile(const Target &target, const Arguments &arguments) const;

  static testing::AssertionResult succeeds(const ProcessResult &result);
};

/// A test that runs for several targets.
class LibraryOnTarget : public Library, public testing::WithParamInterface<Target> {
protected:
  void SetUp() override;

  ProcessResult compile(const Arguments &arguments) const {
    return Library::compile(GetParam(), arguments);
  }
};

} // namespace fencelint::test
