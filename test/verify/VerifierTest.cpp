#include "rewriter/verify/Verifier.h"
#include "test/support/Workspace.h"

#include "llvm/ADT/StringExtras.h"

namespace fencelint::test {
namespace {

using enum JobResult::Outcome;
using testing::ElementsAre;
using testing::HasSubstr;

const std::string storeValue = "__global__ void k(int *p) { *p = VALUE; }\n";

class Verifier : public Workspace {
protected:
  Toolchain toolchain = llvm::cantFail(findToolchain("", ""));

  BuildJob job(llvm::StringRef name, std::vector<std::string> flags = {},
               std::string architecture = "sm_80") const {
    return {{path(), path(name), Driver::Nvcc, toolchain.nvcc, std::move(flags)},
            {std::move(architecture)}};
  }

  /// Writes the old text, as `migrate` finds it.
  FileChange edit(llvm::StringRef name, const std::string &before, const std::string &after) const {
    write(name, before);
    return {path(name), before, after};
  }

  FileChange newValue(llvm::StringRef name) const {
    return edit(name, "#define VALUE 1\n", "#define VALUE 2\n");
  }

  JobResult verify(const std::vector<FileChange> &changes, const BuildJob &job) const {
    std::vector<std::string> listing = {"find", ".", "-printf", "%p %y %s %T@\n"};
    std::string project = run(listing).out;
    JobResult result = llvm::cantFail(verifyChanges(changes, {job}, toolchain, {2})).at(0);
    EXPECT_EQ(run(listing).out, project);
    return result;
  }

  void expectValueDiffers(const std::vector<FileChange> &changes, const BuildJob &job) const {
    JobResult result = verify(changes, job);
    EXPECT_EQ(result.outcome, Different) << result.error;
    EXPECT_THAT(result.differences, ElementsAre("kernel 'k(int*)' differs in instructions"));
  }
};

TEST_F(Verifier, IgnoresLinesPathsTimesAndHashedNames) {
  auto source = [](const std::string &top, const std::string &add) {
    return "\xEF\xBB\xBF" + top + R"(#include <cassert>
      extern "C" __device__ int printf(const char *, ...);
      namespace {
      __device__ int step = 3;
      __global__ void hidden(int *p) { )" +
           add + R"(; assert(p[1]); }
      }
      static __global__ void local(int *p) {
        __shared__ int s[32];
        s[threadIdx.x] = __LINE__;
        __syncthreads();
        printf("%s %s %s %d", __FILE__, __TIME__, __builtin_FILE(), s[*p]);
      }
      static void *used[] __attribute__((used)) = {(void *)hidden, (void *)local};)";
  };
  std::string name = "d\xC3\xA9j\xC3\xA0 vu/k #1.cu";
  FileChange change =
      edit(name, source("", "atomicAdd(p, step)"),
           source("#include <scoped/atomic.h>\n",
                  "scoped::atomic_ref(*p, scoped::device).fetch_add(step, scoped::relaxed)"));
  for (const BuildJob &build :
       {job(name, {"-G"}), job(name, {"-rdc=true", "-lineinfo"}, "sm_100")}) {
    JobResult result = verify({change}, build);
    EXPECT_EQ(result.outcome, Identical) << result.error << llvm::join(result.differences, "\n");
    EXPECT_EQ(result.identicalKernels, 2U);
  }
}

TEST_F(Verifier, NamesAllThatDiffers) {
  FileChange change = edit("k.cu", R"(
    __constant__ int table[2] = {1, 2};
    __device__ int a = 1, b = 1, *chosen = &a;
    __global__ void same(int *p) { *p = table[*p]; }
    __global__ void debug_scope(int *p) { atomicAdd(p, 1); }
    __global__ void __launch_bounds__(64) bounds() {}
    __global__ void room(int *p) { __shared__ volatile int s[8]; *p = s[*p]; }
    __global__ void gone() {})",
                           R"(
    __constant__ int table[2] = {1, 3};
    __device__ int a = 1, b = 1, *chosen = &b;
    __global__ void same(int *p) { *p = table[*p]; }
    __global__ void debug_scope(int *p) { atomicAdd_block(p, 1); }
    __global__ void __launch_bounds__(128) bounds() {}
    __global__ void room(int *p) { __shared__ volatile int s[16]; *p = s[*p]; }
    __global__ void added() {})");
  JobResult result = verify({change}, job("k.cu"));
  EXPECT_EQ(result.outcome, Different) << result.error;
  EXPECT_EQ(result.identicalKernels, 1U);
  EXPECT_THAT(result.differences,
              testing::UnorderedElementsAre("kernel 'debug_scope(int*)' differs in instructions",
                                            "kernel 'bounds()' differs in attributes",
                                            "kernel 'room(int*)' differs in shared memory",
                                            "kernel 'gone()' is only in the old version",
                                            "kernel 'added()' is only in the new version",
                                            "variable 'table' differs in data",
                                            "section '.nv.global.init' differs in addresses"));
}

TEST_F(Verifier, SeesABlankLineInARawString) {
  std::string head = "__global__ void k(const char **p) { *p = R\"(a\n";
  EXPECT_EQ(verify({edit("k.cu", head + ")\"; }\n", head + "\n)\"; }\n")}, job("k.cu")).outcome,
            Different);
}

TEST_F(Verifier, FollowsDotDotOutOfAnUnchangedFolder) {
  write("sub/a.h", "#include \"../value.h\"\n");
  write("k.cu", "#include \"sub/a.h\"\n" + storeValue);
  expectValueDiffers({newValue("value.h")}, job("k.cu"));
}

TEST_F(Verifier, FollowsLinksToAChangedFile) {
  write("k.cu", "#include <lib/alias.h>\n" + storeValue);
  write("include/other.h", "");
  write("real/other.h", "");
  run({"ln", "-s", path("real"), "include/lib"});
  run({"ln", "-s", "../src/value.h", "real/alias.h"});
  expectValueDiffers({newValue("src/value.h")}, job("k.cu", {"-I" + path("include")}));
}

TEST_F(Verifier, FollowsASystemHeaderToItsNeighbour) {
  write("system/a.h", "#include \"value.h\"\n");
  write("k.cu", "#include <a.h>\n" + storeValue);
  expectValueDiffers({newValue("system/value.h")}, job("k.cu", {"-isystem", path("system")}));
}

TEST_F(Verifier, FollowsAbsoluteIncludes) {
  write("build/forced.h", "#include \"" + path("value.h") + "\"\n");
  write("k.cu", storeValue);
  expectValueDiffers({newValue("value.h")}, job("k.cu", {"-include", path("build/forced.h")}));
}

TEST_F(Verifier, RefusesAnIncludeItCannotRedirect) {
  write("k.cu", "#define HEADER \"" + path("value.h") + "\"\n#include HEADER\n" + storeValue);
  JobResult result = verify({newValue("value.h")}, job("k.cu"));
  EXPECT_EQ(result.outcome, Failed);
  EXPECT_THAT(result.error, HasSubstr("value.h' by a path that cannot be redirected"));
}

TEST_F(Verifier, FindsADeletedHeaderThatHidAnother) {
  write("sub/a.h", "#include \"../value.h\"\n");
  write("other/value.h", "#define VALUE 2\n");
  write("other/include/empty.h", "");
  write("k.cu", "#include \"sub/a.h\"\n" + storeValue);
  expectValueDiffers({{path("value.h"), "#define VALUE 1\n", std::nullopt}},
                     job("k.cu", {"-I" + path("other/include")}));
}

TEST_F(Verifier, UsesTheConfigurationsMacrosAndTheToolkitsCompiler) {
  write("k.cu", "#ifdef ON\n#include \"value.h\"\n" + storeValue + "#endif\n");
  BuildJob build = job("k.cu");
  build.command.compiler = path("absent/nvcc");
  build.configuration.macros = {"-DON"};
  expectValueDiffers({newValue("value.h")}, build);
}

TEST_F(Verifier, BuildsWithClang) {
  write("sub/a.h", "#include \"../value.h\"\n");
  write("k.cu", "#define __global__ __attribute__((global))\n#include \"sub/a.h\"\n" + storeValue);
  BuildJob build = job("k.cu", {"-O2", "-nocudainc", "--cuda-path=" + toolchain.cudaRoot});
  build.command.driver = Driver::ClangCuda;
  build.command.compiler = FENCELINT_LLVM_BIN_DIR "/clang++";
  expectValueDiffers({newValue("value.h")}, build);
}

TEST_F(Verifier, TellsFailuresFromOptionalJobsAndNewUnits) {
  write("new.cu", "");
  std::vector<FileChange> changes = {edit("k.cu", "", "\nint x = y;\n"),
                                     {path("new.cu"), std::nullopt, ""},
                                     {path("gone/old.cu"), "", std::nullopt}};
  std::vector<BuildJob> jobs = {job("k.cu"), job("k.cu", {}, "sm_11"), job("k.cu", {}, "sm_11"),
                                job("new.cu"), job("gone/old.cu")};
  jobs[0].optional = jobs[1].optional = true;
  std::vector<size_t> progress;
  auto record = [&](size_t done, size_t) { progress.push_back(done); };
  auto results = llvm::cantFail(verifyChanges(changes, jobs, toolchain, {2, record}));
  EXPECT_EQ(results[0].outcome, Failed);
  EXPECT_THAT(results[0].error,
              HasSubstr("the new version does not build: " + path("k.cu") + "(2): error"));
  EXPECT_EQ(results[1].outcome, PassedOver);
  EXPECT_EQ(results[2].outcome, Failed);
  EXPECT_THAT(results[3].differences, ElementsAre("the file is only in the new version"));
  EXPECT_THAT(results[4].differences, ElementsAre("the file is only in the old version"));
  EXPECT_THAT(progress, ElementsAre(1, 2, 3, 4, 5));
}

} // namespace
} // namespace fencelint::test
