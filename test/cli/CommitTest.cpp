#include "test/cli/Command.h"

#include "rewriter/plan/Commit.h"

#include <csignal>
#include <sys/xattr.h>
#include <unistd.h>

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

TEST_F(Commit, AFileWithOtherHardLinksIsRefusedByName) {
  write("src/a.cu", legacy);
  write("src/b.cu", legacy);
  std::filesystem::create_hard_link(path("src/a.cu"), path("twin.cu"));
  EXPECT_THAT(exits(1, {"migrate", "src"}), HasSubstr("src/a.cu has other hard links"));
  EXPECT_EQ(std::filesystem::hard_link_count(path("src/a.cu")), 2U);
  EXPECT_EQ(read("src/a.cu"), legacy);
  EXPECT_EQ(read("src/b.cu"), migrated);
}

TEST_F(Commit, ExtendedAttributesSurvive) {
  write("a.cu", "old");
  if (setxattr(path("a.cu").c_str(), "user.origin", "lab", 3, 0) != 0)
    GTEST_SKIP() << "the temporary folder's file system has no extended attributes";
  EXPECT_EQ(llvm::toString(commitChanges({{path("a.cu"), "old", "new"}})), "");
  std::string value(3, ' ');
  EXPECT_EQ(getxattr(path("a.cu").c_str(), "user.origin", value.data(), value.size()), 3);
  EXPECT_EQ(value, "lab");
}

TEST_F(Commit, ARerunClearsWhatAKilledRunStaged) {
  write("a.cu", migrated);
  // No process has the first number, which is past the kernel's limit.
  std::string inUse = ".fencelint-staged-" + std::to_string(getpid()) + "-abcdef";
  write(".fencelint-staged-99999999-abcdef", legacy);
  write(inUse, legacy);
  exits(0, {"migrate"});
  EXPECT_EQ(listing(), (Words{inUse, "a.cu"}));
}

class Interrupted : public Command {
protected:
  /// Runs `migrate --verify` with an nvcc that sends it a signal, and returns the exit status.
  int verifyUntil(const std::string &signal) const {
    write("src/a.cu", legacy);
    std::filesystem::create_directory(path("tmp"));
    writeProgram("bin/nvcc", ": >\"$TMPDIR/own\"\nkill -" + signal + " $PPID");
    describe({path("bin/nvcc") + " -c src/a.cu"});
    return fencelint({"migrate", "-j1", "--verify", "src"}, {"TMPDIR=" + path("tmp")}).status;
  }
};

TEST_F(Interrupted, NothingIsLeftBehind) {
  EXPECT_EQ(verifyUntil("TERM"), 128 + SIGTERM);
  EXPECT_EQ(listing("tmp"), Words{});
  EXPECT_EQ(listing("src"), Words{"a.cu"});
  EXPECT_EQ(read("src/a.cu"), legacy);
}

TEST_F(Interrupted, ARerunClearsWhatAKillLeft) {
  EXPECT_EQ(verifyUntil("KILL"), 128 + SIGKILL);
  EXPECT_NE(listing("tmp"), Words{});
  exits(0, {"migrate", "src"}, {"TMPDIR=" + path("tmp")});
  EXPECT_EQ(listing("tmp"), Words{});
}

} // namespace
} // namespace fencelint::test
