#include "test/library/Library.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"

#include <array>

namespace fencelint::test {

std::ostream &operator<<(std::ostream &stream, const Target &target) {
  constexpr std::array names = {"nvcc", "nvcc12", "clang", "hip", "gcc", "clang"};
  stream << names.at(static_cast<size_t>(target.compiler));
  return target.arch ? stream << "_sm_" << target.arch : stream;
}

void Library::requireCuda12(const std::string &name) {
  if (!llvm::sys::fs::exists(cuda12(name)))
    GTEST_SKIP() << cuda12(name) << " is missing; ./dev test installs it";
}

ProcessResult Library::compile(const Target &target, const Arguments &arguments) const {
  const std::string clang = FENCELINT_LLVM_BIN_DIR "/clang++";
  const std::string arch = "sm_" + std::to_string(target.arch);
  const Arguments strict = {"-Wall",        "-Wextra",  "-Wpedantic",
                            "-Wconversion", "-Wshadow", "-Werror"};
  Arguments command;
  switch (target.compiler) {
  case Compiler::Nvcc:
  case Compiler::Nvcc12:
    command = {target.compiler == Compiler::Nvcc ? FENCELINT_NVCC : cuda12("bin/nvcc"),
               "-arch=" + arch, "-Wno-deprecated-gpu-targets", "-Werror=all-warnings",
               "-Xcompiler=-Wall,-Wextra,-Werror"};
    break;
  case Compiler::ClangCuda:
    command = {clang, "-xcuda", "--cuda-gpu-arch=" + arch, "-Wno-unknown-cuda-version",
               std::string("--cuda-path=") + FENCELINT_CUDA_DIR};
    break;
  case Compiler::Hip:
    command = {clang, "-xhip", "-nogpuinc", "-nogpulib", "--offload-arch=gfx90a"};
    break;
  case Compiler::Gcc:
    command = {"g++", "-xc++"};
    break;
  case Compiler::Clang:
    command = {clang, "-xc++"};
    break;
  }
  // The code that nvcc generates for its host compiler is not pedantic.
  if (target.compiler != Compiler::Nvcc && target.compiler != Compiler::Nvcc12)
    llvm::append_range(command, strict);
  command.push_back(std::string("-I") + includeFolder);
  llvm::append_range(command, arguments);
  return run(command);
}

testing::AssertionResult Library::succeeds(const ProcessResult &result) {
  if (result.status == 0)
    return testing::AssertionSuccess();
  return testing::AssertionFailure() << "exit status " << result.status << "\n" << result.err;
}

void LibraryOnTarget::SetUp() {
  if (GetParam().compiler == Compiler::Nvcc12)
    requireCuda12("bin/nvcc");
}

} // namespace fencelint::test
