#include "test/cli/Command.h"

namespace fencelint::test {
namespace {

using Usage = Command;

TEST_F(Usage, HelpAndVersion) {
  EXPECT_THAT(exits(0, {"--help"}), HasSubstr("usage: fencelint"));
  EXPECT_THAT(exits(0, {"migrate", "-h"}), HasSubstr("--verify"));
  EXPECT_THAT(exits(2, {}), HasSubstr("usage: fencelint"));
  EXPECT_THAT(exits(0, {"--version"}), testing::StartsWith("fencelint "));
}

TEST_F(Usage, AMistakeGetsOneLineThatNamesIt) {
  write("a.cu", legacy);
  write("broken/compile_commands.json", "[{\"file\": ");
  const std::pair<Words, std::string> mistakes[] = {
      {{"mygrate"}, "mygrate"},
      {{"migrate", "--dry-run"}, "--dry-run"},
      {{"migrate", "-Iinclude"}, "after '--'"},
      {{"migrate", "--diff=yes"}, "--diff"},
      {{"migrate", "-j", "many"}, "many"},
      {{"migrate", "-p"}, "-p"},
      {{"migrate", "-p", "nowhere"}, "nowhere"},
      {{"migrate", "-p", "broken"}, "compile_commands.json"},
      {{"migrate", "missing.cu"}, "missing.cu"},
      {{"migrate", "/usr/include"}, "/usr/include"},
      {{"migrate", "--exclude=[a"}, "[a"},
      {{"migrate", "--cuda-path=nowhere"}, "nowhere"},
      {{"migrate", "--", "--no-such-flag"}, "--no-such-flag"},
      {{"check", "--diff"}, "--diff"},
      {{"check", "--format=xml"}, "xml"},
      {{"check", "--checks=-*,fencelint-legacy-atomics"}, "no check"},
      {{"verify", "a.cu"}, "BEFORE and AFTER"},
      {{"verify", "a.cu", "missing.cu"}, "missing.cu"},
      {{"vendor"}, "folder"},
      {{"vendor", "a.cu"}, "a.cu"},
  };
  for (const auto &[arguments, culprit] : mistakes) {
    std::string output = exits(2, arguments);
    EXPECT_THAT(output, testing::StartsWith("fencelint: error: "));
    EXPECT_THAT(output, HasSubstr(culprit));
    EXPECT_EQ(llvm::count(output, '\n'), 1) << output;
  }
  EXPECT_EQ(read("a.cu"), legacy);
}

TEST_F(Usage, ExportNeverOverwritesItsSource) {
  write("a.cu", legacy);
  writeDatabase({"a.cu"}, "-DANSWER=42 -arch=sm_80");
  std::string database = read("build/compile_commands.json");
  std::string translated = exits(0, {"export-commands", "-p", "build"});
  EXPECT_THAT(translated, testing::AllOf(HasSubstr("ANSWER=42"), HasSubstr("sm_80"),
                                         Not(HasSubstr("-forward-unknown"))));
  exits(0, {"export-commands", "-o", "tidy"});
  EXPECT_EQ(read("tidy/compile_commands.json"), translated);
  exits(2, {"export-commands", "-o", "build"});
  EXPECT_EQ(read("build/compile_commands.json"), database);
}

TEST_F(Usage, AVendoredLibraryIsCompleteAndNeverFlagged) {
  write("a.cu", migrated);
  exits(0, {"vendor", "third party"});
  exits(0, {"vendor", "third party"});
  EXPECT_THAT(exits(0, {"check", "--", "-Ithird party"}), Not(HasSubstr("warning")));
  std::string compiler = FENCELINT_LLVM_BIN_DIR "/clang++";
  ProcessResult clang =
      run({compiler, "-E", "-xc++", "-D__CUDACC__", "third party/scoped/atomic.h"});
  EXPECT_THAT(clang.out, HasSubstr("atomic_ref"));
  EXPECT_EQ(clang.status, 0) << clang.err;

  write("third party/scoped/atomic.h", "// edited\n");
  EXPECT_THAT(exits(2, {"vendor", "third party"}), HasSubstr("--force"));
  EXPECT_EQ(read("third party/scoped/atomic.h"), "// edited\n");
  exits(0, {"vendor", "--force", "third party"});
  EXPECT_THAT(read("third party/scoped/atomic.h"), HasSubstr("atomic_ref"));
}

} // namespace
} // namespace fencelint::test
