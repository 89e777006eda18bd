#include "test/config/Configured.h"

namespace fencelint::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class TidyFiles : public Configured {
protected:
  /// An atomic on the first line and a fence on the second.
  void writeCalls(llvm::StringRef name, const std::string &after = "") const {
    write(name, "__global__ void k(int *a) { atomicAdd(a, 1);\n__threadfence(); }\n" + after);
  }
  void writeHeader(llvm::StringRef name, const std::string &function) const {
    write(name, "__device__ inline void " + function + "() { __threadfence(); }\n");
  }

  const Reports atomic = {"a.cu:1 legacy-atomic"};
  const Reports fence = {"a.cu:2 legacy-fence"};
  const Reports both = {"a.cu:1 legacy-atomic", "a.cu:2 legacy-fence"};
};

TEST_F(TidyFiles, TheNearestRulesAndMayInherit) {
  write(".clang-tidy", "Checks:\n  - -*\n  - fencelint-legacy-atomic\n");
  write("own/.clang-tidy", "Checks: '-*,fencelint-legacy-fence'\n");
  write("heir é/.clang-tidy", "\xEF\xBB\xBFInheritParentConfig: true\r\nChecks: >\r\n"
                              "  bugprone-sizeof-container,\r\n  fencelint-legacy-fence\r\n");
  writeCalls("plain/a.cu");
  writeCalls("own/b.cu");
  writeCalls("heir é/c.cu");
  expectOfBoth({"plain/a.cu", "own/b.cu", "heir é/c.cu"},
               {"a.cu:1 legacy-atomic", "b.cu:2 legacy-fence", "c.cu:1 legacy-atomic",
                "c.cu:2 legacy-fence"});
}

TEST_F(TidyFiles, AHeaderIsRuledByItsIncluders) {
  write("on/.clang-tidy", "Checks: '-*,fencelint-legacy-fence'\n");
  write("off/.clang-tidy", "Checks: '-*,fencelint-legacy-atomic'\n");
  writeHeader("off/shared.cuh", "shared");
  writeHeader("on/private.cuh", "hidden");
  write("on/a.cu", "#include \"../off/shared.cuh\"\n");
  write("off/b.cu", "#include \"shared.cuh\"\n#include \"../on/private.cuh\"\n");
  expectOfBoth({"on/a.cu", "off/b.cu"}, {"shared.cuh:1 legacy-fence"});
}

TEST_F(TidyFiles, HeaderFiltersSpareMainFilesAndNamedOnes) {
  write(".clang-tidy", "Checks: '-*,fencelint-legacy-*'\nHeaderFilterRegex: '/include/'\n"
                       "ExcludeHeaderFilterRegex: 'theirs|a\\.cu'\n");
  writeHeader("include/ours.cuh", "ours");
  writeHeader("include/theirs.cuh", "theirs");
  writeHeader("elsewhere.cuh", "elsewhere");
  writeHeader("orphan.cuh", "orphan");
  writeCalls("a.cu", "#include \"include/ours.cuh\"\n#include \"include/theirs.cuh\"\n"
                     "#include \"elsewhere.cuh\"\n");
  expectOfBoth({"a.cu"},
               {"a.cu:1 legacy-atomic", "a.cu:2 legacy-fence", "ours.cuh:1 legacy-fence"});
  EXPECT_EQ(check({"elsewhere.cuh"}), Reports{"elsewhere.cuh:1 legacy-fence"});

  EXPECT_THAT(fencelint({"migrate", "-j1"}).out, HasSubstr("hid 3 findings: .clang-tidy says so"));
  EXPECT_THAT(read("include/ours.cuh"), HasSubstr("scoped::"));
  EXPECT_THAT(read("include/theirs.cuh"), Not(HasSubstr("scoped::")));
}

TEST_F(TidyFiles, AFaultInAFilteredHeaderShowsIfANoteIsInTheMainFile) {
  write(".clang-tidy", "Checks: '-*,fencelint-legacy-atomic,fencelint-missing-release'\n"
                       "HeaderFilterRegex: ''\n");
  write("post.cuh", R"(__device__ inline void post(int *box, int *flag) {
  *box = 1;
  atomicExch(flag, 1);
})");
  write("a.cu", R"(#include "post.cuh"
__global__ void relay(int *box, int *flag, int *out) {
  if (threadIdx.x != 0) return;
  if (blockIdx.x == 0) return post(box, flag);
  while (atomicAdd(flag, 0) == 0) {}
  __threadfence();
  *out = *box;
})");
  expectOfBoth({"a.cu"}, {"a.cu:5 legacy-atomic", "post.cuh:3 missing-release"});
}

TEST_F(TidyFiles, StrictIsReadInBothForms) {
  const std::string checks = "Checks: '-*,fencelint-missing-acquire'\n";
  write("map/.clang-tidy", checks + "CheckOptions:\n  fencelint-missing-acquire.Strict: true\n");
  write("list/.clang-tidy",
        checks + "CheckOptions:\n  - {key: fencelint-missing-acquire.Strict, value: 1}\n");
  write("other/.clang-tidy", checks + "CheckOptions: {fencelint-plain-access.Strict: true}\n");
  std::vector<std::string> files = {"map/a.cu", "list/b.cu", "other/c.cu"};
  for (const std::string &file : files)
    write(file, R"(__global__ void relay(volatile int *box, int *flag, int *out) {
  if (threadIdx.x != 0) return;
  if (blockIdx.x == 0) { *box = 1; __threadfence(); atomicExch(flag, 1); return; }
  while (atomicAdd(flag, 0) == 0) {}
  *out = *box;
})");
  expectOfBoth(files, {"a.cu:4 missing-acquire", "b.cu:4 missing-acquire"});
  EXPECT_EQ(check({"--strict", "other"}), Reports{"c.cu:4 missing-acquire"});
}

TEST_F(TidyFiles, OneThatNeverMentionsUsHidesNothing) {
  write(".clang-tidy", "Checks: '-*,bugprone-*'\nHeaderFilterRegex: ''\n"
                       "ExcludeHeaderFilterRegex: '.*'\n");
  writeHeader("sub/h.cuh", "f");
  write("sub/a.cu", "#include \"h.cuh\"\n");
  const Reports header = {"h.cuh:1 legacy-fence"};
  EXPECT_EQ(check(), header);
  EXPECT_EQ(check({"--checks=fencelint-legacy-*"}), header);

  write(".clang-tidy", "Checks: 'fencelint-legacy-*'\n");
  write("sub/.clang-tidy", "InheritParentConfig: true\nChecks: '-*,bugprone-*'\n");
  EXPECT_EQ(check(), header);
  write("sub/.clang-tidy", "Checks: '-*'\nAnalyzeTemporaryDtors: false\n");
  EXPECT_EQ(check(), header);
}

TEST_F(TidyFiles, EditsTakeEffectAndTheCommandLineComesLast) {
  writeCalls("a.cu");
  EXPECT_EQ(check(), both);
  write(".clang-tidy", "Checks: '-fencelint-legacy-fence'\n");
  EXPECT_EQ(check(), atomic);
  EXPECT_EQ(check({"--checks=*-fence,-*-atomic"}), fence);
  write(".clang-tidy", "Checks: '-*,fencelint-legacy-fenc'\n");
  EXPECT_EQ(fencelint({"check"}).status, 2);
  write(".clang-tidy", "Checks: '-*,fencelint-legacy-fenc,fencelint-cas-loop'\n");
  EXPECT_THAT(fencelint({"check"}).err,
              HasSubstr("hid 2 findings: .clang-tidy says so\n"
                        "'fencelint-legacy-fenc' in .clang-tidy matches no check\n"));
  write(".clang-tidy", "");
  EXPECT_EQ(check(), both);
}

TEST_F(TidyFiles, AMalformedOneIsOneError) {
  writeCalls("sub/a.cu");
  std::string before = read("sub/a.cu");
  for (auto [text, complaint] :
       {std::pair("Checks: [a\n", ".clang-tidy:"),
        std::pair("\nCheks: 'fencelint-*'\n", ".clang-tidy:2:1: unknown key 'Cheks'"),
        std::pair("just words\n", ".clang-tidy:1:1: "),
        std::pair("HeaderFilterRegex: '('\n", ": HeaderFilterRegex is not a regular"),
        std::pair("ExcludeHeaderFilterRegex: '*'\n", ": ExcludeHeaderFilterRegex is not a"),
        std::pair("CheckOptions: {fencelint-cas-loop.Strict: very}\n", "must be true or false")}) {
    write(".clang-tidy", text);
    for (const char *command : {"check", "migrate"}) {
      ProcessResult result = fencelint({command, "-j1"});
      EXPECT_EQ(result.status, 2) << text;
      EXPECT_EQ(result.out, "");
      EXPECT_THAT(result.err, HasSubstr(complaint));
      EXPECT_EQ(llvm::StringRef(result.err).count('\n'), 1U) << result.err;
    }
  }
  EXPECT_EQ(read("sub/a.cu"), before);
}

} // namespace
} // namespace fencelint::test
