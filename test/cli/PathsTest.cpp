#include "test/cli/Command.h"

namespace fencelint::test {
namespace {

using Paths = Command;

std::string header(const std::string &function) {
  return "#pragma once\n__device__ inline void " + function + "() { __threadfence(); }\n";
}

TEST_F(Paths, NothingOutsideThemIsReportedOrEdited) {
  const Words untouched = {"src2/sibling.h", "src/system/system.h", "src/vendored/deep/copy.h",
                           "src/table.gen.h", "elsewhere/linked.h"};
  for (const std::string &file : untouched)
    write(file, header(std::filesystem::path(file).stem().stem()) + "// " + file + "\n");
  write("src/own.h", header("own"));
  std::filesystem::create_symlink("../elsewhere/linked.h", path("src/linked.h"));
  write("src/a.cu", R"(#include "../src2/sibling.h"
#include <system.h>
#include "vendored/deep/copy.h"
#include "table.gen.h"
#include "linked.h"
#include "own.h"
)");
  writeDatabase({"src/a.cu"}, "-isystem=../src/system -arch=sm_80");

  EXPECT_THAT(
      exits(0, {"migrate", "src", "-p", "build", "--exclude", "src/vendored", "--exclude=*.gen.h"}),
      HasSubstr("rewrote 1 call in 1 file"));
  EXPECT_THAT(read("src/own.h"), HasSubstr("scoped::atomic_thread_fence"));
  for (const std::string &file : untouched)
    EXPECT_THAT(read(file), Not(HasSubstr("scoped"))) << file;
}

TEST_F(Paths, AHeaderBorrowsItsIncludersCommand) {
  write("include/count.cuh", "__device__ inline void count(Counter *c) { atomicAdd(c, STEP); }\n");
  write("src/a.cu", "typedef int Counter;\n#include <count.cuh>\n" + std::string(legacy));
  writeDatabase({"src/a.cu"}, "-I../include -DSTEP=2 -arch=sm_80");
  exits(0, {"migrate", "include/count.cuh"});
  EXPECT_THAT(read("include/count.cuh"), HasSubstr(".fetch_add(STEP, scoped::relaxed)"));
  EXPECT_THAT(read("src/a.cu"), HasSubstr(legacy));
}

TEST_F(Paths, AFolderWithoutCudaIsAnErrorButNamedHostFilesAreNot) {
  write("notes.txt", "atomicAdd(p, 1);\n");
  write("main.cpp", "int main() {}\n");
  for (const char *command : {"check", "migrate"}) {
    EXPECT_THAT(exits(2, {command}), HasSubstr("found no CUDA source to examine in '.'"));
    exits(0, {command, "main.cpp"});
  }
}

} // namespace
} // namespace fencelint::test
