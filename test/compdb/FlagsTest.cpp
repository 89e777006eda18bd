#include "rewriter/compdb/NvccOptions.h"
#include "test/compdb/Project.h"

namespace fencelint::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

class Flags : public Project {
protected:
  CompileCommand command(llvm::StringRef flags) const {
    Words words;
    for (llvm::StringRef word : llvm::split(flags, ' '))
      words.push_back(word.str());
    return load(withFlags(words)).inferred(path("a.cu"));
  }
};

TEST_F(Flags, EveryOptionInNvccsHelpIsKnown) {
  std::string help = run({load(withFlags({})).toolchain().nvcc, "--help"}).out;
  unsigned options = 0;
  for (llvm::StringRef line : llvm::split(help, '\n')) {
    if (!line.starts_with("--"))
      continue;
    ++options;
    EXPECT_TRUE(matchNvccOption({line.split(' ').first.str(), "reorder"})) << line.str();
  }
  EXPECT_GT(options, 100U);
}

TEST_F(Flags, EverySpellingOfAPathHasOneForm) {
  CompileCommand result =
      command("-I /a,/b --include-path=/c -I=/d -isystem=/e -isystem/f -Xcompiler -I -Xcompiler /g "
              "-Xcompiler=-Wall,-idirafter,/h --pre-include cuda.h");
  EXPECT_EQ(joined(result.buildFlags), "-I/g -Xcompiler -idirafter/h -I/a -I/b -I/c -I/d "
                                       "-isystem /e -isystem /f -include cuda.h");
  EXPECT_THAT(result.systemIncludeDirs, ElementsAre("/e", "/f"));
}

TEST_F(Flags, OutputsModesAndArchitecturesAreNotBuildFlags) {
  EXPECT_THAT(command("-c -o a.o -MD -MT a.o -MF a.d --keep --keep-dir k -x cu -arch sm_80 "
                      "-lcuda -L/lib -Xfatbin -compress-all -t4 -O3 --use_fast_math -Xptxas -O1")
                  .buildFlags,
              ElementsAre("-O3", "-use_fast_math", "-Xptxas=-O1"));
}

// With -MMD the verifier would not learn of the -isystem headers that a build read.
TEST_F(Flags, ForwardedDependencyFlagsAreNotBuildFlags) {
  EXPECT_THAT(command("-MMD -Xcompiler -MMD -Xcompiler=-MMD,-MF,a.d,-DA").buildFlags,
              ElementsAre("-DA"));
}

TEST_F(Flags, AValueLosesOneLevelOfBackslashes) {
  write("a.cu", R"(static_assert(LINE[1] == '\n' && sizeof(PAIR) == 4 && QUOTE == '"', "");)");
  CommandSource source =
      load(withFlags({R"(-DLINE="a\\n")", R"(-DPAIR=\"a\,b\")", R"(-DQUOTE='\"')"}));
  CompileCommand result = source.inferred(path("a.cu"));
  EXPECT_EQ(parse(source, result, "sm_90"), "");
  EXPECT_EQ(build(result), "");
}

TEST_F(Flags, ArchitecturesAscend) {
  EXPECT_THAT(command("-DA").architectures, ElementsAre("sm_90"));
  EXPECT_THAT(command("-arch=sm_70 -arch native").architectures, ElementsAre("sm_90"));
  EXPECT_THAT(command("-arch=compute_80 -code=sm_86").architectures, ElementsAre("sm_80"));
  EXPECT_THAT(
      command("-gencode arch=compute_100f,code=sm_100f -gencode=code=lto_75,arch=compute_75 "
              "--generate-code=arch=compute_90a,code=[compute_90a,sm_90a] -arch=sm_75")
          .architectures,
      ElementsAre("sm_75", "sm_90a", "sm_100f"));
  EXPECT_THAT(command("-arch=all").architectures, testing::IsSupersetOf({"sm_80", "sm_86"}));
  EXPECT_THAT(command("-arch=all-major").architectures,
              AllOf(testing::Contains("sm_80"), Not(testing::Contains("sm_86"))));
}

TEST_F(Flags, ClangsSpellingStillBuildsWithNvcc) {
  CompileCommand result = command("-x cuda --cuda-gpu-arch=sm_80 --offload-arch=sm_86,sm_75 "
                                  "-fgpu-rdc -Wall -Werror -std=gnu++2a -Os -fPIC -Wp,-DA");
  EXPECT_EQ(result.driver, Driver::Nvcc);
  EXPECT_THAT(result.architectures, ElementsAre("sm_75", "sm_80", "sm_86"));
  EXPECT_THAT(result.buildFlags, ElementsAre("-std=c++20", "-DA", "-rdc=true"));
}

TEST_F(Flags, MistakesGetOneLine) {
  EXPECT_EQ(refusal(withFlags({"--bogus"})), "'--bogus' is not a flag of nvcc or Clang");
  EXPECT_EQ(refusal(withFlags({"-I"})), "'-I' needs a value");
  EXPECT_EQ(refusal(withFlags({"-arch=90"})), "'90' is not a GPU architecture such as sm_90");
  EXPECT_EQ(refusal(withFlags({"-std=17"})), "'17' is not a C++ standard");
  EXPECT_THAT(refusal(withFlags({"a.cu"})), HasSubstr("name files before '--'"));
  EXPECT_THAT(refusal(withFlags({"@" + path("gone")})), HasSubstr("cannot read the options file"));
}

TEST_F(Flags, AnOptionsFileMayNameItself) {
  write("loop.rsp", "-DA -optf " + path("loop.rsp"));
  EXPECT_THAT(command("@" + path("loop.rsp")).buildFlags, ElementsAre("-DA"));
}

TEST_F(Flags, NvccAndClangSeeTheSameProgram) {
  write("größe 1/one.h", "#define ONE 1\n");
  write("it's, two/two.h", "#define TWO 2\n");
  write("flags.rsp", "\xEF\xBB\xBF-I\"" + path("größe 1") + "\"\r\n-DA,B=2\r\n");
  write("a.cu", R"(
    #include <one.h>
    #include "two.h"
    #if !(A && B == 2 && HOST && _OPENMP && __CUDACC_RDC__ && __CUDACC_EXTENDED_LAMBDA__ && \
          __CUDACC_RELAXED_CONSTEXPR__ && __NVCC__ && __CUDACC__ && __cplusplus == 201703L)
    #error a macro is missing
    #endif
    static_assert(sizeof(TEXT) == 6 && SUM == 3, "");
  )");
  CommandSource source = load(
      withFlags({"--options-file", path("flags.rsp"), "-iquote", path("it's, two"),
                 R"(-DTEXT="a,b c")", "-DSUM=(0,3)", "-dc", "--extended-lambda",
                 "-expt-relaxed-constexpr", "-Xcompiler", "\"-fopenmp -DHOST\",-march=native"}));
  CompileCommand result = source.inferred(path("a.cu"));
  EXPECT_EQ(parse(source, result, "sm_90"), "");
  EXPECT_EQ(build(result), "");
}

} // namespace
} // namespace fencelint::test
