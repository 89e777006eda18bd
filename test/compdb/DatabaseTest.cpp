#include "rewriter/compdb/ExportCommands.h"
#include "test/compdb/Project.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

namespace fencelint::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

class Database : public Project {
protected:
  /// Writes build/compile_commands.json. The last word of each command is its file.
  void describe(const Words &commands) const {
    llvm::json::Array entries;
    for (const std::string &command : commands)
      entries.push_back(llvm::json::Object{{"directory", path("build")},
                                           {"command", command},
                                           {"file", command.substr(command.rfind(' ') + 1)}});
    write("build/compile_commands.json",
          llvm::formatv("{0}", llvm::json::Value(std::move(entries))).str());
  }

  CompileCommand only(const std::string &command, Words flags = {}) const {
    describe({command});
    CommandSource source = load({.buildPath = path("build"), .flags = std::move(flags)});
    return source.listed().vec().at(0);
  }

  std::string refusalOf(llvm::StringRef text) const {
    write("compile_commands.json", text);
    return refusal({.buildPath = path()});
  }
};

TEST_F(Database, IsFoundAboveOrBesideTheSources) {
  describe({"nvcc -c ../src/b.cu", "nvcc -c ../src/a.cu"});
  CommandSource source = load({.paths = {path("src/deep")}});
  ASSERT_EQ(source.listed().size(), 2U);
  EXPECT_EQ(realPath(source.listed()[0].file), path("src/a.cu"));
  EXPECT_EQ(load({.buildPath = path("build/compile_commands.json")}).listed().size(), 2U);
  EXPECT_TRUE(load(withFlags({})).listed().empty());
}

TEST_F(Database, ReadsArgumentsWithAByteOrderMarkAndRelativePaths) {
  write("compile_commands.json", "\xEF\xBB\xBF[\r\n"
                                 R"({"directory": "sub", "file": "a b.cu",)"
                                 R"( "arguments": ["nvcc", "-I", "x y", "a b.cu"]})"
                                 "\r\n]");
  CompileCommand command = load({.buildPath = path()}).listed().vec().at(0);
  EXPECT_EQ(command.file, path("sub/a b.cu"));
  EXPECT_THAT(command.buildFlags, ElementsAre("-I" + path("sub/x y")));
}

TEST_F(Database, AMissingOrMalformedOneGetsOneLine) {
  EXPECT_THAT(refusal({.buildPath = path()}), HasSubstr("no compilation database at"));
  for (const std::string &text : Words{
           "", "[{", "{}", "[1]", R"([{"directory": "/", "file": "a.cu"}])",
           R"([{"directory": "/", "file": "a.cu", "arguments": [1]}])", std::string(1000000, '[')})
    EXPECT_THAT(refusalOf(text),
                AllOf(HasSubstr("is not a compilation database: "), Not(HasSubstr("\n"))));
}

TEST_F(Database, TranslatesCMakesCommandThroughLaunchers) {
  write("build/includes.rsp", "-I\"../my include\" -isystem=/s\n");
  CompileCommand command =
      only("env A=b /usr/bin/ccache /gone/bin/nvcc -forward-unknown-to-host-compiler --novel "
           "--options-file includes.rsp -DN=\\\"n\\\" -fPIC -x cu -MD -MF a.d -o a.o -c a.cpp",
           {"-DLAST"});
  Toolchain toolchain = load(withFlags({})).toolchain();
  EXPECT_EQ(command.driver, Driver::Nvcc);
  EXPECT_EQ(command.compiler, toolchain.nvcc);
  EXPECT_THAT(command.architectures, ElementsAre(toolchain.cudaMajor >= 13 ? "sm_75" : "sm_52"));
  EXPECT_THAT(command.buildFlags, ElementsAre("-I" + path("build/../my include"), "-isystem", "/s",
                                              "-DN=\"n\"", "-DLAST"));
}

TEST_F(Database, AMissingOptionsFileSpoilsOnlyItsOwnCommand) {
  describe({"nvcc -optf gone.rsp a.cu", "nvcc b.cu"});
  CommandSource source = load({.buildPath = path("build")});
  EXPECT_THAT(source.listed()[0].problem, HasSubstr("gone.rsp"));
  EXPECT_EQ(source.listed()[1].problem, "");
}

TEST_F(Database, ACommandIsSplitAsAShellSplitsIt) {
  EXPECT_THAT(only(R"(nvcc '-DA="x y"' -DB='\\n' "-DC=it's" -DD=a\ b -c a.cu)").buildFlags,
              ElementsAre(R"(-DA="x y")", R"(-DB=\\n)", "-DC=it's", "-DD=a b"));
}

TEST_F(Database, NinjasOtherEdgesAreSkipped) {
  write("compile_commands.json", R"([
{"directory": ".", "command": "", "file": "all", "output": "default"},
{"directory": ".", "command": ": && g++ a.o -o app && :", "file": "a.o"},
{"directory": ".", "command": "cd sub && cmake -E touch stamp", "file": "a.cu"},
{"directory": ".", "command": "mkdir -p o && cd o && nvcc -Iinc -c ../a.cu && touch x", "file": "a.cu"}])");
  CommandSource source = load({.buildPath = path()});
  ASSERT_EQ(source.listed().size(), 1U);
  EXPECT_THAT(source.listed()[0].buildFlags, ElementsAre("-I" + path("o/inc")));
  EXPECT_TRUE(source.inOtherLanguages().empty());
}

TEST_F(Database, AnArchitectureWithItsOwnFeaturesHasAPlainPassToo) {
  EXPECT_THAT(only("nvcc -arch=sm_90a -c a.cu").architectures, ElementsAre("sm_90", "sm_90a"));
  for (const char *alone :
       {"nvcc -arch=sm_90a -cubin a.cu", "nvcc -gencode arch=compute_90a,code=sm_90a -c a.cu"})
    EXPECT_THAT(only(alone).architectures, ElementsAre("sm_90a")) << alone;
}

TEST_F(Database, KokkosUnderCMakeIsCudaWhateverTheCompilerIsCalled) {
  CompileCommand command =
      only("/usr/bin/c++ -DKOKKOS_DEPENDENCE -extended-lambda -arch=sm_80 -c a.cpp");
  EXPECT_EQ(command.driver, Driver::Nvcc);
  EXPECT_THAT(command.architectures, ElementsAre("sm_80"));
  EXPECT_EQ(command.otherCompiler, "");
}

TEST_F(Database, WrappersOfNvccAreNvcc) {
  EXPECT_EQ(only("nvcc_wrapper -arch=sm_80 -c a.cpp").driver, Driver::Nvcc);
  CompileCommand bazel = only("crosstool_wrapper_driver_is_not_gcc -x cuda --cuda-gpu-arch=sm_80 "
                              "-nvcc_options=ftz=true -iquote . -c a.cc");
  EXPECT_THAT(bazel.architectures, ElementsAre("sm_80"));
  EXPECT_THAT(bazel.buildFlags, ElementsAre("-ftz=true", "-Xcompiler", "-iquote" + path("build")));
}

TEST_F(Database, ClangsCommandKeepsAllButPluginsAndOutputs) {
  CompileCommand command =
      only("clang++-22 -O2 -ffast-math --cuda-gpu-arch=sm_80 -fplugin=p.so -Xclang -load -Xclang "
           "q.so -Xclang=-load -Xclang=r.so -MD -MF a.d -Iinc -o a.o -c a.cu");
  EXPECT_EQ(command.driver, Driver::ClangCuda);
  EXPECT_THAT(command.architectures, ElementsAre("sm_80"));
  EXPECT_THAT(command.buildFlags, ElementsAre("-O2", "-ffast-math", "-I" + path("build/inc")));
}

TEST_F(Database, EachDriversCommandParses) {
  write("build/a.c", "int class = A;\n");
  write("build/b.cpp", "#include <cuda_runtime.h>\ndim3 size(A);\n");
  write("build/c.cu", "__global__ void k(int *p) { atomicAdd(p, A); }\n");
  describe({"cc -DA -std=c11 -fno-gnu-unique -Wlogical-op -c a.c", "nvcc -DA -c b.cpp",
            "clang++ -DA -c c.cu", "gfortran -c d.f90", "cc -c e.S"});
  CommandSource source = load({.buildPath = path("build"), .flags = {"-std=c++17"}});
  ASSERT_EQ(source.listed().size(), 3U);
  EXPECT_EQ(source.listed()[1].driver, Driver::Host);
  for (const CompileCommand &command : source.listed())
    EXPECT_EQ(parse(source, command, ""), "") << command.file;
}

TEST_F(Database, AnUnlistedFileBorrowsFromItsNearestCudaNeighbour) {
  describe({"nvcc -DFAR ../a/k.cu", "nvcc -DDEEP ../b/c/k.cu", "nvcc -DNEAR ../b/k.cu",
            "nvcc -DTWIN ../b/twin.cu", "g++ -DHOST ../b/h.cpp"});
  CommandSource source = load({.buildPath = path("build")});
  EXPECT_THAT(source.inferred(path("b/h.cuh")).buildFlags, ElementsAre("-DNEAR"));
  EXPECT_THAT(source.inferred(path("b/twin.cuh")).buildFlags, ElementsAre("-DTWIN"));
  EXPECT_EQ(source.inferred(path("b/h.cuh")).file, path("b/h.cuh"));
}

TEST_F(Database, StockClangTidyRunsOnTheExport) {
  write("a.cu", "#if __CUDA_ARCH__ == 900\n"
                "__global__ void k(int *p) { __stcs(p, 1); p = 0; }\n"
                "#endif\n");
  describe({"nvcc -arch=sm_80 ../a.cu",
            "nvcc -gencode arch=compute_75,code=sm_75 -arch=sm_90 --extended-lambda ../a.cu"});
  CommandSource source = load({.buildPath = path("build")});
  write("out/compile_commands.json", exportCommands(source.listed(), source.toolchain()));
  std::string program = FENCELINT_LLVM_BIN_DIR "/clang-tidy";
  ProcessResult tidy =
      run({program, "-p", path("out"), "--checks=-*,modernize-use-nullptr", path("a.cu")});
  EXPECT_EQ(tidy.status, 0) << tidy.out << tidy.err;
  EXPECT_EQ(llvm::StringRef(tidy.out).count("use nullptr"), 1U) << tidy.out;
}

} // namespace
} // namespace fencelint::test
