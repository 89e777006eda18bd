#include "rewriter/verify/SymbolNames.h"

#include <gtest/gtest.h>

namespace fencelint::test {
namespace {

TEST(SymbolNames, LoseTheirModuleAndStillDemangle) {
  EXPECT_EQ(readableName(stableName("__nv_static_20__d963160e_4_k_cu_tab__ZN29_INTERNAL_d963160e_4_"
                                    "k_cu_tab31_GLOBAL__N__d963160e_4_k_cu_tab2anE")),
            "(anonymous namespace)::an");
  EXPECT_EQ(readableName(stableName("_ZN2v131_GLOBAL__N__d963160e_4_k_cu_tab2akEPi")),
            "v1::(anonymous namespace)::ak(int*)");
}

TEST(SymbolNames, LoseTheirCounters) {
  EXPECT_EQ(stableName("$str$12"), stableName("$str"));
  EXPECT_EQ(stableName("$___ZZ2skPiE1s__78"), stableName("$___ZZ2skPiE1s__102"));
}

TEST(SymbolNames, KeepWhatTheUserWrote) {
  for (const char *name : {"kernel2", "_Z23_INTERNAL_reduce_columnPi", "_ZN12_GLOBAL__N_11kEv"})
    EXPECT_EQ(stableName(name), name);
}

} // namespace
} // namespace fencelint::test
