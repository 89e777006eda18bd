#include "test/config/Configured.h"

namespace fencelint::test {
namespace {

using testing::HasSubstr;

class Nolint : public Configured {
protected:
  void SetUp() override {
    write(".clang-tidy", "Checks: '-*,fencelint-*,-fencelint-strong-order'\n");
  }
};

constexpr llvm::StringRef forms = R"(__global__ void k(int *a) {
  atomicAdd(a, 1); // @
  atomicAdd(a, 1); /* @: a reason */
  atomicAdd(a, 1); // @(fencelint-legacy-atomic)
  atomicAdd(a, 1); // @( bugprone-* , fencelint-legacy-* )
  atomicAdd(a, 1); // @(*)
  atomicAdd(a, 1); // @(fencelint-*,-fencelint-legacy-atomic)
  atomicAdd(a, 1); // @ (another)
  atomicAdd(a, 1); // @(unclosed
  atomicAdd(a, 1); // @() => legacy-atomic
  atomicAdd(a, 1); // @(fencelint-legacy-fence) => legacy-atomic
  atomicAdd(a, 1); // @ED => legacy-atomic
  atomicAdd(a,     // => legacy-atomic
            1);    // @
  // @NEXTLINE
  atomicAdd(a, 1);
  // @NEXTLINE(*-atomic)
  atomicAdd(a, 1); __threadfence(); // => legacy-fence
  // @NEXTLINE

  atomicAdd(a, 1); // => legacy-atomic
  // @BEGIN(fencelint-legacy-fence)
  atomicAdd(a, 1); // => legacy-atomic
  // @BEGIN
  atomicAdd(a, 1);
  // @END
  __threadfence();
  // @END(fencelint-legacy-fence)
  __threadfence(); // => legacy-fence
})";

TEST_F(Nolint, EveryFormMeansTheSameToBoth) { expectOfBoth({"a.cu"}, given("a.cu", forms)); }

TEST_F(Nolint, SoItDoesInAWindowsFile) {
  expectOfBoth({"é b.cu"}, given("é b.cu", "\xEF\xBB\xBF" + forms.str(), "\r\n"));
}

TEST_F(Nolint, InMacrosItCountsWhereTheWarningPoints) {
  Reports expected = given("a.cu", R"(#define QUIET(p) atomicAdd(p, 1) // @
#define LOUD(p) atomicAdd(p, 1) // => legacy-atomic
#define OUTER(p) LOUD(p) // @
#define PASS(x) x
// @NEXTLINE(fencelint-legacy-atomic)
#define UNLOCK(p) atomicExch(p, 0)
#define LOCK(p) while (atomicCAS(p, 0, 1) != 0) {} __threadfence() // @
__global__ void k(int *a) {
  QUIET(a);
  LOUD(a); // @
  OUTER(a);
  PASS(atomicAdd(a, 1)); // @
  PASS(atomicAdd(a, 1)); // => legacy-atomic
}
__global__ void loud(int *lock, int *sum) {
  LOCK(lock);
  *sum += 1;
  UNLOCK(lock); // => missing-release
}
__global__ void quiet(int *lock, int *sum) {
  LOCK(lock);
  *sum += 1;
  UNLOCK(lock); // @(fencelint-missing-release)
})");
  expectOfBoth({"a.cu"}, expected);
}

TEST_F(Nolint, AnUnmatchedBlockIsReportedAndStopsEdits) {
  Reports expected = given("a.cu", R"(// @BEGIN(fencelint-*) => nolint
__global__ void k(int *a) { atomicAdd(a, 1); } // => legacy-atomic
// @END => nolint)");
  expectOfBoth({"a.cu"}, expected);

  std::string before = read("a.cu");
  ProcessResult result = fencelint({"migrate", "-j1"});
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.err, HasSubstr("a.cu:3:4: unmatched"));
  EXPECT_EQ(read("a.cu"), before);
}

} // namespace
} // namespace fencelint::test
