#include "test/cli/Command.h"

namespace fencelint::test {
namespace {

class BadInput : public Command {
protected:
  /// Migrates bad.cu between two good files, and returns what is printed.
  std::string migrateBesideGoodFiles(const std::string &bad, Words options = {}) const {
    write("a.cu", legacy);
    write("bad.cu", bad);
    write("c.cu", legacy);
    options.insert(options.begin(), {"migrate", "-j1"});
    std::string output = exits(2, options);
    EXPECT_EQ(read("a.cu"), migrated);
    EXPECT_EQ(read("bad.cu"), bad);
    EXPECT_EQ(read("c.cu"), migrated);
    EXPECT_THAT(output, HasSubstr("could not analyse 1 file"));
    return output;
  }
};

TEST_F(BadInput, AFileThatDoesNotParseGetsItsFirstErrorsAndAHint) {
  std::string output = migrateBesideGoodFiles(legacy + std::string("First a;\nSecond b;\n"));
  EXPECT_THAT(output, HasSubstr("bad.cu:2:1: error: unknown type name 'First'"));
  EXPECT_THAT(output, HasSubstr("bad.cu: note: not analysed"));
  EXPECT_THAT(output, HasSubstr("not rewritten: its file, or a file that includes it"));
  EXPECT_THAT(output, HasSubstr("bad.cu:3:1: error: unknown type name 'Second'"));

  exits(2, {"migrate", "--despite-errors"});
  EXPECT_THAT(read("bad.cu"), testing::StartsWith(migrated));
}

TEST_F(BadInput, AMissingHeaderIsNeverClean) {
  EXPECT_THAT(migrateBesideGoodFiles("#include \"generated.h\"\n"),
              testing::AllOf(HasSubstr("bad.cu:1:10: error: 'generated.h' file not found"),
                             HasSubstr("-p")));
}

TEST_F(BadInput, ABrokenIncluderProtectsItsHeaders) {
  write("add.cuh", legacy);
  write("good.cu", "#include \"add.cuh\"\n");
  write("bad.cu", "#include \"add.cuh\"\nUnknown u;\n");
  exits(2, {"migrate", "-j1"});
  EXPECT_EQ(read("add.cuh"), legacy);
}

TEST_F(BadInput, ACrashCostsOneFile) {
  EXPECT_THAT(migrateBesideGoodFiles(legacy + std::string("#pragma clang __debug crash\n")),
              HasSubstr("bad.cu: error: Clang crashed"));
}

TEST_F(BadInput, AHangCostsOneFile) {
  // Each macro doubles the last, and all come to nothing.
  std::string endless = "#define M0\n";
  for (int level = 1; level < 60; ++level) {
    std::string below = " M" + std::to_string(level - 1);
    endless += "#define M" + std::to_string(level) + below + below + "\n";
  }
  write("bad.cu", "#ifdef __CUDA_ARCH__\n" + endless + "M59\n#endif\n" + legacy);
  write("good.cu", "__global__ void k() {}\n");
  std::string output = exits(2, {"check", "-j1", "--timeout=5"});
  EXPECT_THAT(output, HasSubstr("bad.cu: error: Clang did not finish within the limit of 5 s"));
  EXPECT_THAT(output, HasSubstr("could not analyse 1 file"));
}

TEST_F(BadInput, DeepNestingIsRefused) {
  std::string deep = std::string(50000, '(') + "1" + std::string(50000, ')');
  EXPECT_THAT(migrateBesideGoodFiles("__global__ void k(int *a) { atomicAdd(a, " + deep + "); }\n"),
              HasSubstr("nest"));
}

TEST_F(BadInput, Utf16IsNamed) {
  std::string wide = "\xFF\xFE";
  for (char c : std::string(legacy))
    wide += {c, '\0'};
  EXPECT_THAT(migrateBesideGoodFiles(wide), HasSubstr("UTF-16"));
}

} // namespace
} // namespace fencelint::test
