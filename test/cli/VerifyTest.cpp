#include "test/cli/Command.h"

namespace fencelint::test {
namespace {

using Verify = Command;

std::string replaced(std::string text, const std::string &from, const std::string &to) {
  return text.replace(text.find(from), from.size(), to);
}

TEST_F(Verify, MigrateWritesNothingIfAKernelWouldDiffer) {
  std::string sensitive = R"(#ifdef _SCOPED_ATOMIC_H_INCLUDED
#define STEP 2
#else
#define STEP 1
#endif
__global__ void fragile(int *a) { atomicAdd(a, STEP); }
)";
  write("a.cu", sensitive);
  write("b.cu", legacy);
  std::string output = exits(1, {"migrate", "-j1", "--verify"});
  EXPECT_THAT(output, HasSubstr("a.cu: kernel 'fragile(int*)' differs"));
  EXPECT_THAT(output, HasSubstr("nothing was written"));
  EXPECT_EQ(read("a.cu"), sensitive);
  EXPECT_EQ(read("b.cu"), legacy);
}

TEST_F(Verify, MigrateWritesNothingIfTheCodeDoesNotBuild) {
  std::string clangOnly = "#ifndef __clang__\n#error no\n#endif\n" + std::string(legacy);
  write("a.cu", clangOnly);
  EXPECT_THAT(exits(2, {"migrate", "--verify"}), HasSubstr("nothing was written"));
  EXPECT_EQ(read("a.cu"), clangOnly);
}

TEST_F(Verify, TwoFilesOrTwoTrees) {
  write("old/a.cu", legacy);
  write("new/a.cu", migrated);
  write("wrong.cu", replaced(migrated, "relaxed", "release"));
  EXPECT_THAT(exits(0, {"verify", "old", "new"}), HasSubstr("identical: 1 kernel"));
  EXPECT_THAT(exits(1, {"verify", "old/a.cu", "wrong.cu", "--", "-arch=sm_80"}),
              testing::AllOf(HasSubstr("kernel 'k(int*)' differs"), HasSubstr("sm_80")));
}

TEST_F(Verify, AProjectAsItsBuildDescribesIt) {
  write(".gitignore", "build\n");
  write("include/count.cuh", R"(#pragma once
#include <assert.h>
static __device__ void count(int *a) {
  assert(a != nullptr);
  atomicAdd(a, STEP);
}
)");
  write("src/a.cu", "#include <count.cuh>\n"
                    "namespace { __global__ void hidden(int *a) { count(a); } }\n"
                    "void launch(int *a) { hidden<<<1, 1>>>(a); }\n");
  write("src/unrelated.cu", "__global__ void other() {}\n");
  write("build/includes_CUDA.rsp", "-I" + path("include") + "\n");
  writeDatabase({"src/a.cu", "src/unrelated.cu"},
                "--options-file includes_CUDA.rsp -DSTEP=2 -std=c++17 "
                "--generate-code=arch=compute_80,code=[compute_80,sm_80] "
                "--generate-code=arch=compute_90,code=[compute_90,sm_90]");
  git({"init"});
  git({"add", "."});
  git({"commit", "-m", "old"});

  std::string identical = "machine code identical: 1 kernel in 1 file (sm_80, sm_90)";
  EXPECT_THAT(exits(0, {"migrate", "-j1", "--verify", "-p", "build"}), HasSubstr(identical));
  EXPECT_EQ(run({"git", "status", "--short"}).out, " M include/count.cuh\n");
  EXPECT_THAT(exits(0, {"verify", "-j1", "--since", "HEAD", "-p", "build"}), HasSubstr(identical));

  write("include/count.cuh", replaced(read("include/count.cuh"), "::device", "::system"));
  EXPECT_THAT(exits(1, {"verify", "-j1", "--since", "HEAD"}), HasSubstr("hidden(int*)' differs"));
  EXPECT_THAT(exits(2, {"verify", "--since", "no-such-branch"}), HasSubstr("no-such-branch"));
}

TEST_F(Verify, ComparesTheBranchesOfTheRealBuild) {
  auto differingUnder = [&](const std::string &condition) {
    for (auto [file, value] : {std::pair{"old.cu", "1"}, {"new.cu", "2"}})
      write(file,
            "__global__ void k(int *a) {\n" + condition + "\n  *a = " + value + ";\n#endif\n}\n");
  };
  differingUnder("#ifdef __CUDACC_DEBUG__");
  exits(1, {"verify", "old.cu", "new.cu", "--", "-G"});
  EXPECT_THAT(exits(0, {"verify", "old.cu", "old.cu", "--", "-G"}), HasSubstr("built without -G"));

  differingUnder("#define SECOND_OF(a, b, ...) b\n#define SECOND(...) SECOND_OF(__VA_ARGS__, 0, "
                 "0)\n#if SECOND(__CUDA_ARCH_LIST__) == 900");
  exits(1, {"verify", "old.cu", "new.cu", "--", "-gencode=arch=compute_80,code=sm_80",
            "-gencode=arch=compute_90,code=sm_90"});
}

TEST_F(Verify, NvccDoesNotStandInForAnotherKindOfCompiler) {
  write("a.cu", legacy);
  for (const char *command : {"nvc++ -cuda -gpu=cc80 -c a.cu", "hipcc -c a.cu",
                              "clang++ -x hip -c a.cu", "/gone/clang++ -c a.cu"}) {
    describe({command});
    EXPECT_THAT(exits(2, {"migrate", "--verify"}),
                testing::AllOf(HasSubstr("its compiler "), Not(HasSubstr("identical"))))
        << command;
    EXPECT_EQ(read("a.cu"), legacy);
  }
}

TEST_F(Verify, AHeaderThatHipCompilesTooIsNotIdentical) {
  write("value.h", "#define VALUE 1\n");
  for (const char *file : {"a.cu", "b.cpp"})
    write(file, "#include \"value.h\"\n__global__ void k(int *p) { *p = VALUE; }\n");
  describe({"nvcc -c a.cu", "hipcc -c b.cpp"});
  git({"init", "-q"});
  git({"add", "."});
  git({"commit", "-qm", "first"});
  write("value.h", "#define VALUE (1)\n");
  EXPECT_THAT(exits(2, {"verify", "--since", "HEAD"}), HasSubstr("its compiler is 'hipcc'"));
  git({"worktree", "add", "-q", "old"});
  EXPECT_THAT(exits(2, {"verify", "old/b.cpp", "b.cpp", "-p", "."}),
              HasSubstr("its compiler is 'hipcc'"));
}

TEST_F(Verify, ACommandsOwnHostCompilerIsUsed) {
  write("a.cu", legacy);
  describe({"NVCC_CCBIN=/gone/g++ nvcc -c a.cu"});
  EXPECT_THAT(exits(2, {"migrate", "--verify"}), HasSubstr("host compiler"));
}

TEST_F(Verify, NoNameOrFlagReachesNvccsShellAsCode) {
  std::string marker = "MARKER=" + path("ran");
  auto expectRefusal = [&](const Words &arguments) {
    EXPECT_THAT(exits(2, arguments, {marker}), HasSubstr("to a shell"));
    EXPECT_FALSE(std::filesystem::exists(path("ran"))) << llvm::join(arguments, " ");
  };
  for (const char *file :
       {"$(touch $MARKER).cu", "`touch $MARKER`/a.cu", "q\";touch $MARKER;\".cu"}) {
    write(file, legacy);
    expectRefusal({"migrate", "--verify", file});
  }
  write("it's (a) b;c&d.cu", legacy);
  expectRefusal({"migrate", "--verify", "it's (a) b;c&d.cu", "--", "-DA=$(touch $MARKER)"});
  EXPECT_THAT(exits(0, {"migrate", "--verify", "it's (a) b;c&d.cu"}), HasSubstr("identical"));
}

} // namespace
} // namespace fencelint::test
