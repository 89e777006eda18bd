// The flags that nvcc takes from elsewhere than its command line.

#include "test/cli/Command.h"

namespace fencelint::test {
namespace {

class BuildFlags : public Command {
protected:
  /// A compiler that answers only for its default standard, and leaves a trace of having run.
  void writeCompiler(llvm::StringRef name, const std::string &date) const {
    writeProgram(name, ": >\"$0.ran\"\necho '#define __cplusplus " + date + "L'");
  }

  std::string diff(int status, const Words &variables = {}) const {
    return exits(status, {"migrate", "--diff"}, variables);
  }

  std::string pathWith(llvm::StringRef folder) const {
    return "PATH=" + path(folder) + ":" + std::getenv("PATH");
  }
};

TEST_F(BuildFlags, NvccsVariablesSurroundTheCommand) {
  write("a.cu", "#if FIRST && __CUDA_ARCH__ == 860\n#error reached\n#endif\n");
  Words variables = {"NVCC_PREPEND_FLAGS=-DFIRST -arch=sm_75", "NVCC_APPEND_FLAGS=-arch=sm_86"};
  EXPECT_THAT(exits(2, {"check"}, variables), HasSubstr("error: reached"));
  describe({"nvcc -arch=sm_80 -c a.cu"});
  exits(0, {"check"});
  EXPECT_THAT(exits(2, {"check"}, variables), HasSubstr("error: reached"));
  describe({"NVCC_APPEND_FLAGS='-DFIRST -arch=sm_86' nvcc -c a.cu"});
  EXPECT_THAT(exits(2, {"check"}), HasSubstr("error: reached"));
}

TEST_F(BuildFlags, TheHostCompilerDecidesAnUnnamedDialect) {
  write("a.cu", legacy);
  describe({"nvcc -ccbin g++-9 -c a.cu"});
  writeCompiler("bin/g++-9", "201402");
  EXPECT_THAT(diff(0, {pathWith("bin")}), HasSubstr("scoped::make_atomic_ref("));
  writeCompiler("bin/g++-9", "201703");
  EXPECT_THAT(diff(0, {pathWith("bin")}), HasSubstr("scoped::atomic_ref("));
}

TEST_F(BuildFlags, ACompilerThatCameWithTheCodeIsNotRunAndTheEditSuitsAnyDialect) {
  write("a.cu", legacy);
  writeCompiler("tools/g++", "201703");
  describe({"nvcc -ccbin tools/g++ -c a.cu"});
  EXPECT_THAT(diff(0), HasSubstr("scoped::make_atomic_ref("));
  EXPECT_EQ(listing("tools"), Words{"g++"});
}

TEST_F(BuildFlags, Cxx03IsLeftAlone) {
  write("a.cu", legacy);
  EXPECT_THAT(exits(1, {"migrate", "--cuda-path=none", "--", "-std=c++03"}),
              HasSubstr("compiled as C++03"));
  EXPECT_EQ(read("a.cu"), legacy);
}

} // namespace
} // namespace fencelint::test
