// Runs each program as it was written and as fencelint rewrote it.

#include "Program.h"

namespace fencelint::integration {
namespace {

struct Agreement {
  bool afterWithBefore, beforeWithReference, afterWithReference;
};

/// `rewrite` is "after" for the tool's output, or "wrong" for the spoiled copy of it.
Agreement compare(const Program &program, const std::string &rewrite) {
  const Result before = program.run(Kernels("before/" + program.source));
  const Result after = program.run(Kernels(rewrite + "/" + program.source));
  return {after == before, before == program.reference, after == program.reference};
}

void expectAgreement(const Program &program) {
  SCOPED_TRACE(program.name);
  const Agreement agreement = compare(program, "after");
  EXPECT_TRUE(agreement.afterWithBefore);
  EXPECT_TRUE(agreement.beforeWithReference);
  EXPECT_TRUE(agreement.afterWithReference);
}

class Application : public GpuTest, public testing::WithParamInterface<Program> {};

TEST_P(Application, KeepsItsResult) { expectAgreement(GetParam()); }

INSTANTIATE_TEST_SUITE_P(Migrated, Application, testing::ValuesIn(applications()),
                         [](const auto &test) { return test.param.name; });

using Migrated = GpuTest;

TEST_F(Migrated, EveryOverloadKeepsItsResult) {
  for (const Program &program : overloads())
    expectAgreement(program);
}

using WrongRewrite = GpuTest;

TEST_F(WrongRewrite, DiffersFromTheRunBefore) {
  EXPECT_FALSE(compare(roundRobin(), "wrong").afterWithBefore);
}

TEST_F(WrongRewrite, DiffersFromTheCpuReference) {
  const Agreement agreement = compare(roundRobin(), "wrong");
  EXPECT_TRUE(agreement.beforeWithReference);
  EXPECT_FALSE(agreement.afterWithReference);
}

} // namespace
} // namespace fencelint::integration
