// Which files under the given paths are the user's own.

#include "test/cli/Command.h"

namespace fencelint::test {
namespace {

class OwnFiles : public Command {
protected:
  void SetUp() override {
    git({"init", "-q"});
    write(".gitignore", "ignored/\n*.gen.cu\n");
    for (const char *file : {"tracked.cu", ".config/tracked.cu", "forced.gen.cu"}) {
      write(file, legacy);
      git({"add", "-f", file});
    }
    git({"commit", "-qm", "first"});
    write("new.cu", legacy);

    git({"worktree", "add", "-q", "worktree"});
    git({"init", "-q", "module"});
    write("env/pyvenv.cfg", "");
    write("out/CMakeCache.txt", "");
    for (const std::string &file : others)
      write(file, legacy);
  }

  const Words others = {"ignored/a.cu",     "table.gen.cu", "module/a.cu", "worktree/tracked.cu",
                        "env/include/a.cu", ".cache/a.cu",  "out/a.cu"};
};

TEST_F(OwnFiles, OnlyTheProjectsAreWrittenAndTheRestAreNamed) {
  std::string output = exits(0, {"migrate"});
  EXPECT_THAT(
      output,
      HasSubstr("in 4 files\n  .config/tracked.cu\n  forced.gen.cu\n  new.cu\n  tracked.cu\n"));
  for (const std::string &file : others)
    EXPECT_EQ(read(file), legacy) << file;
  for (const char *line :
       {"ignored, table.gen.cu: git ignores it", "module, worktree: it is another git repository",
        "env: it holds installed packages", ".cache: it is hidden",
        "out: it is a CMake build tree"})
    EXPECT_THAT(output, HasSubstr(std::string("passed over ") + line));
}

TEST_F(OwnFiles, IncludingOrCompilingAFileDoesNotMakeItOurs) {
  write("new.cu", "#include \"module/a.cu\"\n");
  describe({"nvcc -c new.cu", "nvcc -c ignored/a.cu"});
  EXPECT_THAT(exits(0, {"migrate"}), HasSubstr("passed over ignored/a.cu: it lies in ignored"));
  EXPECT_EQ(read("module/a.cu"), legacy);
  EXPECT_EQ(read("ignored/a.cu"), legacy);
}

TEST_F(OwnFiles, APathThatIsNamedCounts) {
  exits(0, {"migrate", "ignored", "module", "table.gen.cu"});
  for (const char *file : {"ignored/a.cu", "module/a.cu", "table.gen.cu"})
    EXPECT_EQ(read(file), migrated) << file;
}

TEST_F(OwnFiles, NothingIsWrittenIfGitCannotTell) {
  write(".git/index", "broken");
  EXPECT_THAT(exits(2, {"migrate"}), HasSubstr("cannot tell which files are the project's own"));
  EXPECT_EQ(read("table.gen.cu"), legacy);
  EXPECT_THAT(exits(1, {"check"}), HasSubstr("files that git ignores are included"));
}

} // namespace
} // namespace fencelint::test
