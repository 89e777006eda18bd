#include "rewriter/verify/Alignment.h"

#include <gtest/gtest.h>

namespace fencelint::test {
namespace {

using Texts = std::pair<std::string, std::string>;

Texts aligned(std::string before, std::string after) {
  alignLines(before, after);
  return {before, after};
}

TEST(Alignment, PadsWhicheverSideIsShorter) {
  EXPECT_EQ(aligned("a\nb\ngone\nc", "new\na\nb\nc"), Texts("\na\nb\ngone\nc", "new\na\nb\n\nc"));
}

TEST(Alignment, KeepsAChangedLineAbreastBelowANewInclude) {
  EXPECT_EQ(aligned("old\nz\n", "#include <x>\n\nnew\nz\n").first, "\n\nold\nz\n");
}

TEST(Alignment, PadsAfterTheByteOrderMark) {
  std::string mark = "\xEF\xBB\xBF";
  EXPECT_EQ(aligned(mark + "z\r\n", mark + "#include <x>\r\nz\r\n").first, mark + "\nz\r\n");
}

TEST(Alignment, WaitsForTheEndOfAContinuedLine) {
  EXPECT_EQ(aligned("#define A \\ \r\n b\r\nz\r\n", "#define A \\ \r\n a \\\r\n b\r\nz\r\n").first,
            "#define A \\ \r\n b\r\n\nz\r\n");
}

TEST(Alignment, WaitsForTheEndOfARawString) {
  EXPECT_EQ(aligned("// R\"(\nR\"x()\"\n)x\";\nz\n", "// R\"(\nR\"x()\"\n\n)x\";\nz\n").first,
            "// R\"(\nR\"x()\"\n)x\";\n\nz\n");
}

} // namespace
} // namespace fencelint::test
