#include "test/cli/Command.h"

namespace fencelint::test {
namespace {

using Migrate = Command;

TEST_F(Migrate, CheckThenMigrateThenCheck) {
  write("src/a.cu", legacy);
  ProcessResult before = fencelint({"check"});
  EXPECT_EQ(before.status, 1);
  EXPECT_EQ(before.out, "src/a.cu:1:29: warning: 'atomicAdd' leaves its order (relaxed) and scope "
                        "(device) implicit [fencelint-legacy-atomic]\n");
  EXPECT_EQ(read("src/a.cu"), legacy);

  EXPECT_THAT(exits(0, {"migrate"}),
              testing::AllOf(HasSubstr("rewrote 1 call in 1 file"),
                             HasSubstr(FENCELINT_SOURCE_DIR "/lib/include")));
  EXPECT_EQ(read("src/a.cu"), migrated);
  EXPECT_THAT(exits(0, {"check"}), Not(HasSubstr("warning")));
}

TEST_F(Migrate, TheDiffIsAPatchThatApplies) {
  std::string stays = "#define UNUSED __threadfence()\r\n";
  std::string unterminated = llvm::StringRef(legacy).rtrim().str();
  for (std::string folder : {"patched/", "migrated/"}) {
    write(folder + "caf\xC3\xA9 1.cu", legacy);
    write(folder + "crlf.cu", stays + "// \xE9\r\n" + unterminated);
  }
  ProcessResult diff = fencelint({"migrate", "--diff", "patched"});
  EXPECT_EQ(diff.status, 1);
  EXPECT_THAT(diff.err, HasSubstr("would rewrite 2 calls in 2 files"));
  EXPECT_EQ(read("patched/caf\xC3\xA9 1.cu"), legacy);

  write("change.patch", diff.out);
  EXPECT_EQ(run({"git", "apply", "--check", "change.patch"}).status, 0);
  EXPECT_EQ(run({"patch", "-p1", "--binary", "-i", "change.patch"}).status, 0);
  exits(1, {"migrate", "migrated"});
  EXPECT_EQ(read("patched/caf\xC3\xA9 1.cu"), migrated);
  EXPECT_EQ(read("patched/crlf.cu"), read("migrated/crlf.cu"));
}

TEST_F(Migrate, ModesAndLinksAreKept) {
  namespace fs = std::filesystem;
  write("real/a.cu", legacy);
  fs::perms mode = fs::perms::owner_all | fs::perms::group_read;
  fs::permissions(path("real/a.cu"), mode);
  fs::create_symlink("real/a.cu", path("link.cu"));
  fs::create_directory_symlink(".", path("real/loop"));
  EXPECT_THAT(exits(0, {"migrate", "link.cu", "real"}), HasSubstr("rewrote 1 call in 1 file"));
  EXPECT_TRUE(fs::is_symlink(path("link.cu")));
  EXPECT_EQ(read("real/a.cu"), migrated);
  EXPECT_EQ(fs::status(path("real/a.cu")).permissions(), mode);
}

TEST_F(Migrate, AFullDiskLeavesEveryFileAsItWas) {
  std::string large = legacy + std::string(8192, '\n');
  write("a.cu", legacy);
  write("b.cu", large);
  std::string program = FENCELINT_BINARY_DIR "/bin/fencelint";
  ProcessResult result = run({"prlimit", "--fsize=4096", program, "migrate", "--no-cache"});
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.err, testing::AllOf(HasSubstr("b.cu"), HasSubstr("nothing was written")));
  EXPECT_EQ(read("a.cu"), legacy);
  EXPECT_EQ(read("b.cu"), large);
  EXPECT_EQ(listing(), (Words{"a.cu", "b.cu"}));
}

} // namespace
} // namespace fencelint::test
