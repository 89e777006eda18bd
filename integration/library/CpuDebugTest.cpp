#define SCOPED_DEBUG
#include <scoped/atomic.h>

#include <gtest/gtest.h>

namespace {

struct Pair {
  int first, second;
};

/// Returns what the pair at byte `offset` held.
Pair exchangePairAt(unsigned offset) {
  alignas(sizeof(Pair)) int words[] = {1, 2, 3};
  return scoped::atomic_exchange(reinterpret_cast<Pair *>(&words[offset / sizeof(int)]), Pair{},
                                 scoped::relaxed, scoped::device);
}

TEST(CpuDebug, CatchesAMisalignedObject) {
  EXPECT_EQ(exchangePairAt(0).second, 2);
  EXPECT_DEATH(exchangePairAt(4), "scoped: .*align");
}

} // namespace
