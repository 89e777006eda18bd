#include "rewriter/verify/Verifier.h"

#include <gtest/gtest.h>

namespace fencelint::test {
namespace {

using enum JobResult::Outcome;
using Printed = std::pair<int, std::string>;

Printed report(const std::vector<JobResult> &results) {
  std::string text;
  llvm::raw_string_ostream out(text);
  int status = reportVerification(results, out);
  return {status, text};
}

TEST(Report, CountsAKernelOnce) {
  EXPECT_EQ(report({{"/p/a.cu", {"sm_100"}, Identical, 2},
                    {"/p/a.cu", {"sm_80"}, Identical, 2},
                    {"/p/b.cu", {"sm_80"}, Identical, 1}}),
            Printed(0, "machine code identical: 3 kernels in 2 files (sm_80, sm_100)\n"));
}

TEST(Report, ClaimsNothingThatWasNotCompared) {
  EXPECT_EQ(report({}), Printed(0, "no machine code was compared\n"));
  EXPECT_EQ(report({{"/p/a.cu", {"sm_80"}, Identical}, {"/p/a.cu", {"sm_60"}, PassedOver}}),
            Printed(0, "no kernels to compare in 1 file (sm_80); passed over 1 configuration of "
                       "1 file (sm_60) in which the old code does not build\n"));
  EXPECT_EQ(report({{"/p/a.cu", {"sm_60"}, PassedOver}}).first, 2);
}

TEST(Report, AFailureOutranksADifference) {
  std::vector<JobResult> results = {{"/p/a.cu", {"sm_80"}, Different, 0, {"k differs"}},
                                    {"/p/a.cu", {"sm_90", {"-DX"}}, Different, 0, {"k differs"}}};
  EXPECT_EQ(report(results), Printed(1, "/p/a.cu: k differs (sm_80, sm_90 -DX)\n"
                                        "machine code differs in 1 file (sm_80, sm_90)\n"));
  results.push_back({"/p/b.cu", {"sm_80"}, Failed, 0, {}, "broken"});
  EXPECT_EQ(report(results).first, 2);
  EXPECT_TRUE(llvm::StringRef(report(results).second).contains("/p/b.cu: error: broken (sm_80)\n"));
}

} // namespace
} // namespace fencelint::test
