#include "test/support/Workspace.h"

namespace fencelint::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class Includers : public Workspace {};

constexpr llvm::StringRef needsItsContext = "__device__ void bump(Count *p) { atomicAdd(p, 1); }\n";

TEST_F(Includers, AHeaderThatIsNotSelfContainedBorrowsItsUmbrella) {
  write("lib/detail/bump.h", needsItsContext);
  write("lib/detail/all.h", "#include \"../detail/bump.h\"\n");
  write("lib/lib.h", "using Count = int;\n#include <lib/detail/all.h>\n");
  ProcessResult result = fencelint({"migrate", "--verify"});
  EXPECT_EQ(result.status, 0) << result.out << result.err;
  EXPECT_THAT(read("lib/detail/bump.h"), HasSubstr("fetch_add"));
}

TEST_F(Includers, AHeaderThatOnlyItsUmbrellaActivatesBorrowsIt) {
  write("bump.h", ("#if LIB_VERSION > 1\n" + needsItsContext + "#endif\n").str());
  write("lib.h", "#define LIB_VERSION 2\nusing Count = int;\n#include \"bump.h\"\n");
  ProcessResult result = fencelint({"migrate"});
  EXPECT_EQ(result.status, 0) << result.out << result.err;
  EXPECT_THAT(read("bump.h"), HasSubstr("fetch_add"));
}

TEST_F(Includers, WhereNoneHelpsTheHeadersOwnErrorIsReported) {
  write("bump.h", needsItsContext);
  write("broken.h", "#include \"bump.h\"\n");
  write("unreached.h", "#if 0\n#include \"bump.h\"\n#endif\n");
  ProcessResult result = fencelint({"migrate"});
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.err, HasSubstr("bump.h: note: not analysed"));
  EXPECT_THAT(result.err, Not(HasSubstr("broken.h")));
  EXPECT_EQ(read("bump.h"), needsItsContext);
}

TEST_F(Includers, ADeadHeaderDoesNotHoldBackThoseThatItIncludes) {
  write("bump.h", ("using Count = int;\n" + needsItsContext).str());
  write("dead.h", "#include \"bump.h\"\n__device__ void old(Gone *p) { atomicSub(p, 1); }\n");
  write("a.cu", "#include \"bump.h\"\n__global__ void kernel(int *p) { bump(p); }\n");
  ProcessResult result = fencelint({"migrate", "--verify"});
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.err, HasSubstr("dead.h: note: not analysed"));
  EXPECT_THAT(read("bump.h"), HasSubstr("fetch_add"));
  EXPECT_THAT(read("dead.h"), HasSubstr("atomicSub"));
}

TEST_F(Includers, AnotherPlatformsHeaderIsListedAndLeftUnlessItIsNamed) {
  llvm::StringRef fence = "__device__ void publish() { __threadfence(); }\n";
  write("hip/fence.h", fence);
  write("ship/fence.h", fence);
  ProcessResult result = fencelint({"migrate"});
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.out, HasSubstr("hip/fence.h:1:29: warning"));
  EXPECT_EQ(read("hip/fence.h"), fence);
  EXPECT_NE(read("ship/fence.h"), fence);

  EXPECT_EQ(fencelint({"migrate", "hip"}).status, 0);
  EXPECT_NE(read("hip/fence.h"), fence);
}

} // namespace
} // namespace fencelint::test
