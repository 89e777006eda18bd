// The header gives the legacy machine code, and compiles wherever a migration puts it.

#include "test/library/Library.h"

namespace fencelint::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class LegacyTwin : public Library, public testing::WithParamInterface<std::vector<std::string>> {
protected:
  std::string cubin(const std::string &define) const {
    Arguments arguments = GetParam();
    arguments.insert(arguments.end(), {define, "-cubin", source("overloads.cu"), "-o", "out"});
    output(nvcc(arguments));
    return read("out");
  }
};

// Comparing whole files also shows that the library adds no symbol and no data.
TEST_P(LegacyTwin, HasTheSameCubin) {
  const std::string legacy = cubin("-DLEGACY");
  EXPECT_TRUE(llvm::StringRef(legacy).contains("atomicAdd_int"));
  EXPECT_TRUE(legacy == cubin("-DSCOPED"));
}

INSTANTIATE_TEST_SUITE_P(Library, LegacyTwin,
                         testing::Values(std::vector<std::string>{"-arch=sm_75", "-std=c++14"},
                                         std::vector<std::string>{"-arch=sm_90", "-std=c++17"},
                                         std::vector<std::string>{"-arch=sm_120", "-std=c++20",
                                                                  "-rdc=true"}));

TEST_F(Library, SurvivesOldCodeUnderNvcc) {
  const ProcessResult result = nvcc({"-arch=sm_90", "-std=c++14", "-c", source("old_code.cu")});
  EXPECT_EQ(result.status, 0) << result.err;
}

TEST_F(Library, CompilesEveryOverloadInBothPassesOfClang) {
  const ProcessResult result = clangCuda({"--cuda-gpu-arch=sm_120", "-fsyntax-only", "-DSCOPED",
                                          "-Wno-unused-parameter", source("overloads.cu")});
  EXPECT_EQ(result.status, 0) << result.err;
}

TEST_F(Library, FallsBackToCompareAndSwapOnOldArchitectures) {
  const std::string ptx = output(clangCuda(
      {"--cuda-gpu-arch=sm_50", "--cuda-device-only", "-O2", "-S", "-o-", source("old_code.cu")}));
  EXPECT_THAT(ptx, HasSubstr("cas.b64"));
  EXPECT_THAT(ptx, HasSubstr("cas.b32"));
  EXPECT_THAT(ptx, Not(HasSubstr("cas.b16")));
  EXPECT_THAT(ptx, Not(HasSubstr(".extern .func")));
}

TEST_F(Library, FillsTheGapsInClangsAtomics) {
  output(clangCuda({"--cuda-gpu-arch=sm_90", "--cuda-device-only", "-O2", "-c", "-save-temps",
                    source("old_code.cu")}));
  const std::string ptx = read("old_code-cuda-nvptx64-nvidia-cuda-sm_90.s");
  EXPECT_THAT(ptx, HasSubstr("atom.cta.min.u32"));
  EXPECT_THAT(ptx, HasSubstr("atom.sys.min.u32"));
  EXPECT_THAT(ptx, HasSubstr("atom.gpu.cas.b128"));
  EXPECT_THAT(ptx, HasSubstr("atom.sys.cas.b16"));
}

TEST_F(Library, DeclaresNothingOutsideCuda) {
  write("shared.h", "#include <scoped/atomic.h>\nextern int scoped;\n");
  for (const auto &[language, standard] :
       {std::pair{"-xc", "-std=c89"}, {"-xc++", "-std=c++98"}, {"-xc++", "-std=c++20"}}) {
    const ProcessResult result =
        clang({language, standard, "-pedantic", "-fsyntax-only", "shared.h"});
    EXPECT_EQ(result.status, 0) << result.err;
  }
}

} // namespace
} // namespace fencelint::test
