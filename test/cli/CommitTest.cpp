#include "test/cli/Command.h"

#include "rewriter/plan/Commit.h"

namespace fencelint::test {
namespace {

using Commit = Command;

TEST_F(Commit, AFileThatChangedDuringTheRunStopsEveryWrite) {
  write("a.cu", "old");
  write("b.cu", "saved meanwhile");
  EXPECT_THAT(
      llvm::toString(commitChanges({{path("a.cu"), "old", "new"}, {path("b.cu"), "old", "new"}})),
      HasSubstr("b.cu: the file changed during the run"));
  EXPECT_EQ(read("a.cu"), "old");
  EXPECT_EQ(read("b.cu"), "saved meanwhile");
  EXPECT_EQ(listing(), (Words{"a.cu", "b.cu"}));
}

TEST_F(Commit, ADeletedFileIsNotBroughtBack) {
  write("a.cu", "old");
  EXPECT_THAT(
      llvm::toString(commitChanges({{path("a.cu"), "old", "new"}, {path("b.cu"), "old", "new"}})),
      HasSubstr("nothing was written"));
  EXPECT_EQ(read("a.cu"), "old");
  EXPECT_EQ(listing(), Words{"a.cu"});
}

} // namespace
} // namespace fencelint::test
