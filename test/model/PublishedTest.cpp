// Dat3M's PTX litmus tests and their verdicts, which are kept outside this repository.

#include "checks/ptx/litmus/Litmus.h"
#include "rewriter/support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

#include <gmock/gmock.h>

namespace fencelint::test {
namespace {

TEST(PublishedLitmusTests, GetTheirVerdictsOrAreRefusedForNamedBarriers) {
  const std::string folder = FENCELINT_SOURCE_DIR "/../shared/litmus/";
  if (!llvm::sys::fs::exists(folder + "expected.csv"))
    GTEST_SKIP() << folder << "expected.csv is missing; see docs/model.md";

  const std::string table = llvm::cantFail(readFile(folder + "expected.csv"));
  unsigned decided = 0;
  for (llvm::StringRef row : llvm::split(llvm::StringRef(table).trim(), '\n')) {
    auto [name, expected] = row.trim().split(',');
    SCOPED_TRACE(name.str());
    auto test = ptx::readLitmus(llvm::cantFail(readFile(folder + name.str())));
    llvm::Expected<ptx::Verdict> verdict = test ? ptx::judge(*test) : test.takeError();
    if (!verdict) {
      EXPECT_THAT(llvm::toString(verdict.takeError()), testing::HasSubstr("named barriers"));
      continue;
    }
    EXPECT_EQ(verdict->holds, expected == "1");
    ++decided;
  }
  EXPECT_EQ(decided, 117U);
}

} // namespace
} // namespace fencelint::test
