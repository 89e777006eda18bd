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
  for (const Words &git : {Words{"git", "init"}, Words{"git", "add", "."},
                           Words{"git", "-c", "user.name=t", "-c", "user.email=t@example.com", "-c",
                                 "commit.gpgsign=false", "commit", "-m", "old"}})
    ASSERT_EQ(run(git).status, 0);

  std::string identical = "machine code identical: 1 kernel in 1 file (sm_80, sm_90)";
  EXPECT_THAT(exits(0, {"migrate", "-j1", "--verify", "-p", "build"}), HasSubstr(identical));
  EXPECT_EQ(run({"git", "status", "--short"}).out, " M include/count.cuh\n");
  EXPECT_THAT(exits(0, {"verify", "-j1", "--since", "HEAD", "-p", "build"}), HasSubstr(identical));

  write("include/count.cuh", replaced(read("include/count.cuh"), "::device", "::system"));
  EXPECT_THAT(exits(1, {"verify", "-j1", "--since", "HEAD"}), HasSubstr("hidden(int*)' differs"));
  EXPECT_THAT(exits(2, {"verify", "--since", "no-such-branch"}), HasSubstr("no-such-branch"));
}

} // namespace
} // namespace fencelint::test
