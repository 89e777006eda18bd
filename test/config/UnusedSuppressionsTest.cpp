#include "test/config/Configured.h"

namespace fencelint::test {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;

const std::string flag = "--report-unused-suppressions";

class UnusedSuppressions : public Configured {};

TEST_F(UnusedSuppressions, OnlyOurNamesThatHideNothingAreReported) {
  Reports expected = given("a.cu", R"(#include <scoped/atomic.h>
__global__ void k(int *a) {
  atomicAdd(a, 1); // @(fencelint-legacy-atomic)
  atomicAdd(a, 1); // @(fencelint-*)
  atomicAdd(a, 1); // @(fencelint-legacy-atomic, fencelint-cas-loop) => unused-suppression
  a[1] = 1; // @(bugprone-*,fencelint-*) => unused-suppression
  a[1] = 1; // @
  a[1] = 1; // @(*)
  a[1] = 1; // @(bugprone-*,-fencelint-cas-loop)
  a[1] = 1; // @(fencelint-cas-loop,fencelint-unused-suppression)
  a[1] = sizeof "@(fencelint-cas-loop) in a string";
  // @NEXTLINE(fencelint-legacy-atomic)
  atomicAdd(a, 1);
  // @NEXTLINE(fencelint-legacy-atomic) => unused-suppression
  a[1] = 1;
  // @BEGIN(fencelint-legacy-fence) => unused-suppression
  // @BEGIN(fencelint-legacy-atomic)
  atomicAdd(a, 1);
  // @END(fencelint-legacy-atomic)
  // @END(fencelint-legacy-fence)
})",
                           "\r\n");
  EXPECT_THAT(check(), IsEmpty());
  EXPECT_EQ(check({flag}), expected);
}

TEST_F(UnusedSuppressions, MisspeltNamesGetAHint) {
  Reports expected = given("a.cu", R"(int a; // @(fencelint-legacy-atomics) => unused-suppression
int b; // @(fenclint-cas-loop) => unused-suppression
int c; // @(fencelint-nothing-like-it) => unused-suppression)");
  expected.merge(given("orphan.cuh", "int d; // @(fencelint-cas-loop) => unused-suppression"));
  EXPECT_EQ(check({flag}), expected);
  ProcessResult result = fencelint({"check", flag});
  EXPECT_THAT(result.out, HasSubstr("a.cu:1:18: warning: 'fencelint-legacy-atomics' matches no "
                                    "check, so it suppresses nothing; did you mean "
                                    "'fencelint-legacy-atomic'?"));
}

TEST_F(UnusedSuppressions, ChecksThatAreOffAreNotJudged) {
  given("a.cu", "int a; // @(fencelint-cas-loop)\nint b; // @(fencelint-legacy-fence)");
  write(".clang-tidy", "Checks: '-fencelint-cas-loop'\n");
  EXPECT_EQ(check({flag}), Reports{"a.cu:2 unused-suppression"});
  EXPECT_THAT(check({flag, "--checks=-*-fence"}), IsEmpty());
}

TEST_F(UnusedSuppressions, NorIsCodeThatWasNotAnalysed) {
  Reports expected = given("a.cuh", R"(#ifndef GUARD
#define GUARD
#include <scoped/atomic.h>
#ifdef OTHER_BUILD
__device__ void f(int *p) {
  scoped::atomic_ref(*p, scoped::device).store(1, scoped::relaxed); // @(fencelint-missing-release)
}
#endif
template <class T> __device__ void never(T *p) {
  atomicExch(p, 1); // @(fencelint-legacy-atomic,fencelint-missing-release)
  scoped::atomic_ref(*p, scoped::device).store(1, scoped::relaxed); // @(fencelint-missing-release)
}
int a; // @(fencelint-missing-release) => unused-suppression
#endif)");
  write("a.cu", "#include \"a.cuh\"\n");
  EXPECT_EQ(check({flag}), expected);

  write("b.cu", "#include \"a.cuh\"\n#include \"missing.h\"\n");
  ProcessResult result = fencelint({"check", "-j1", flag});
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(reportsIn(result.out), IsEmpty());
}

} // namespace
} // namespace fencelint::test
