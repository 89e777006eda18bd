#include "test/ordering/Warnings.h"

#include "llvm/Support/Path.h"

namespace fencelint::test {
namespace {

using Events = Ordering;

// To renew one, run the same command in test/fixtures/events, and read the difference.
TEST_F(Events, EachDumpIsTheOneBesideItsSource) {
  Texts texts = readFixtures("events");
  writeAll(texts);
  Texts sources = readFixtures("events", ".cu");
  ASSERT_FALSE(sources.empty());
  for (const std::string &source : llvm::make_first_range(sources)) {
    ProcessResult result = fencelint(
        {"check", "--dump-events", "--checks=-*,fencelint-cas-loop", source, "--", "-arch=sm_90"});
    EXPECT_EQ(result.status, 0) << result.err;
    EXPECT_EQ(result.out, texts[llvm::sys::path::stem(source).str() + ".events"]);
  }
}

TEST_F(Events, TheDumpLeavesOtherFormatsWhole) {
  write("a.cu", "__global__ void k(int *p) { *p = 1; }\n");
  ProcessResult result = fencelint({"check", "--dump-events", "--format=json", "--cuda-path=none"});
  EXPECT_EQ(result.out, fencelint({"check", "--format=json", "--cuda-path=none"}).out);
  EXPECT_THAT(result.err, testing::HasSubstr("store [p]:4 1"));
}

} // namespace
} // namespace fencelint::test
