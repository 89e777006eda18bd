#include "checks/cuda/Effects.h"

#include <gtest/gtest.h>

namespace fencelint::test {
namespace {

using enum Event::Kind;

Event effectOf(llvm::StringRef mnemonic) { return cuda::effectOfInstruction(mnemonic, 2).event; }

TEST(Effects, AnAccessHasItsOrderScopeSpaceAndSize) {
  Event load = effectOf("ld.acquire.gpu.global.u16");
  EXPECT_TRUE(load.reads && load.acquires && load.isStrong() && !load.writes && !load.releases);
  EXPECT_EQ(load.scope, ThreadScope::Device);
  EXPECT_EQ(load.space, AddressSpace::Global);
  EXPECT_EQ(load.size, 2U);
  EXPECT_FALSE(effectOf("ld.global.b32").isStrong());
  EXPECT_EQ(effectOf("ld.global.nc.L1::no_allocate.b32").mode, AccessMode::ReadOnlyCache);
  EXPECT_EQ(cuda::effectOfInstruction("st.volatile.v4.f32", 2).elements, 4U);
}

TEST(Effects, AnAtomicIsRelaxedAtDeviceScopeUnlessItSaysOtherwise) {
  Event add = effectOf("atom.add.u32");
  EXPECT_TRUE(add.isStrong() && !add.acquires && !add.releases);
  EXPECT_EQ(add.scope, ThreadScope::Device);
  EXPECT_EQ(effectOf("red.release.sys.global.add.u32").scope, ThreadScope::System);
}

TEST(Effects, NotEveryFenceOrdersEverything) {
  EXPECT_TRUE(effectOf("membar.gl").isSequential);
  EXPECT_FALSE(effectOf("fence.gpu").isSequential);
  EXPECT_EQ(effectOf("fence.release.sync_restrict::shared::cta.cluster").space,
            AddressSpace::Shared);
  EXPECT_EQ(effectOf("fence.proxy.async").kind, ProxyFence);
  EXPECT_EQ(effectOf("fence.proxy.async").proxy, Proxy::Async);
  EXPECT_NE(effectOf("fence.mbarrier_init.release.cluster").kind, Fence);
}

TEST(Effects, NotEveryBarrierWaits) {
  EXPECT_EQ(effectOf("bar.cta.sync").kind, Barrier);
  EXPECT_EQ(effectOf("bar.arrive").kind, Arrive);
  EXPECT_EQ(effectOf("bar.warp.sync").scope, ThreadScope::Warp);
  EXPECT_EQ(effectOf("barrier.cluster.wait.aligned").kind, Wait);
  EXPECT_EQ(effectOf("mbarrier.try_wait.parity.shared::cta.b64").kind, Wait);
}

TEST(Effects, AsynchronousWorkHasItsGroup) {
  EXPECT_EQ(effectOf("cp.async.cg.shared.global").group, AsyncGroup::Copy);
  EXPECT_EQ(effectOf("cp.async.bulk.commit_group").group, AsyncGroup::Bulk);
  EXPECT_TRUE(effectOf("cp.async.bulk.wait_group.read").awaitsOnlyReads);
}

TEST(Effects, WhatIsInNoRowIsUnknown) {
  EXPECT_EQ(effectOf("mad.lo.s32").kind, Join);
  EXPECT_EQ(effectOf("call.uni").kind, Unknown);
  EXPECT_EQ(effectOf("fenced.sc.gpu").kind, Unknown);
  EXPECT_EQ(cuda::effectOfCall("my_barrier"), nullptr);
}

} // namespace
} // namespace fencelint::test
