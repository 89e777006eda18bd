#include "rewriter/diff/LineDiff.h"
#include "rewriter/diff/UnifiedDiff.h"
#include "test/support/Workspace.h"

#include "llvm/ADT/StringExtras.h"

#include <random>

namespace fencelint::test {
namespace {

using Diff = Workspace;

/// Two related texts made of few distinct lines, some of which look like parts of a patch.
std::pair<std::string, std::string> randomVersions(std::mt19937 &random) {
  const std::vector<std::string> lines = {"\n",       "}\n",      "}\r\n",   "\r\n",
                                          "-- a/x\n", "++ b/x\n", "\\ No\n", "\xE9\t \n"};
  auto line = [&] {
    return random() % 4 == 0 ? std::to_string(random() % 50) + "\n"
                             : lines[random() % lines.size()];
  };
  std::string before;
  std::string after;
  for (size_t count = random() % 4 == 0 ? random() % 3 : random() % 60; count > 0; --count) {
    std::string next = line();
    before += random() % 10 == 0 ? "" : next;
    after += random() % 10 == 0 ? "" : next;
    after += random() % 15 == 0 ? line() : "";
  }
  for (std::string *text : {&before, &after})
    if (!text->empty() && random() % 3 == 0)
      text->pop_back();
  return {before, after};
}

TEST_F(Diff, PrintsHunksWithContext) {
  EXPECT_EQ(unifiedDiff("k.cu", "1\n2\n3\n4\n5\n6", "1\n2\n3\n4\nfive\n6"),
            "--- a/k.cu\n+++ b/k.cu\n@@ -2,5 +2,5 @@\n 2\n 3\n 4\n-5\n+five\n 6\n"
            "\\ No newline at end of file\n");
  EXPECT_EQ(unifiedDiff("k.cu", "same\n", "same\n"), "");
}

TEST_F(Diff, GitAndPatchReproduceRandomEdits) {
  const std::vector<std::string> names = {"plain.cu", "a b/d\xC3\xA9j\xC3\xA0 vu.cu", "q\"\\\t.h "};
  for (const std::vector<std::string> &tool :
       {std::vector<std::string>{"git", "apply", "edits.patch"},
        {"patch", "-p1", "--fuzz=0", "--batch", "-i", "edits.patch"}}) {
    std::mt19937 random(7); // NOLINT(bugprone-random-generator-seed): failures must repeat.
    std::map<std::string, std::string> expected;
    std::string patch;
    for (size_t index = 0; index < 300; ++index) {
      std::string name = std::to_string(index) + names[index % names.size()];
      auto [before, after] = randomVersions(random);
      write(name, before);
      patch += unifiedDiff(name, before, after);
      expected[name] = after;
    }
    write("edits.patch", patch);
    ProcessResult result = run(tool);
    ASSERT_EQ(result.status, 0) << result.out << result.err;
    EXPECT_THAT(result.out, testing::Not(testing::HasSubstr("offset")));
    for (const auto &[name, text] : expected)
      ASSERT_EQ(read(name), text) << tool[0] << " " << name;
  }
}

TEST_F(Diff, FindsSmallEditsInALongTextWithNoUniqueLine) {
  std::string before;
  std::string after;
  for (int index = 0; index < 20000; ++index) {
    before += "{\nold\n}\n";
    after += "{\nnew\n}\n";
  }
  std::vector<LineChange> changes = diffLines(splitLines(before), splitLines(after));
  EXPECT_EQ(changes.size(), 20000U);
  EXPECT_TRUE(llvm::all_of(changes, [](const LineChange &change) {
    return change.beforeEnd == change.beforeBegin + 1;
  }));
}

} // namespace
} // namespace fencelint::test
