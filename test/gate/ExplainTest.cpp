#include "checks/core/CheckTable.h"
#include "test/cli/Command.h"

namespace fencelint::test {
namespace {

using Explain = Command;

TEST_F(Explain, PrintsThePageOfEveryCheck) {
  std::string list = exits(0, {"explain"});
  for (const CheckInfo &check : allChecks) {
    std::string stem = check.name.split('-').second.str();
    std::string page =
        llvm::cantFail(readFile(FENCELINT_SOURCE_DIR "/docs/checks/" + stem + ".md"));
    EXPECT_EQ(exits(0, {"explain", check.name.str()}), page);
    EXPECT_EQ(exits(0, {"explain", stem}), page);
    EXPECT_THAT(list, HasSubstr(check.name.str() + "\n    Flags "));
  }
  EXPECT_THAT(exits(2, {"explain", "../README"}), HasSubstr("unknown check"));
}

} // namespace
} // namespace fencelint::test
