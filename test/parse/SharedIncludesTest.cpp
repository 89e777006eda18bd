#include "test/support/Workspace.h"

namespace fencelint::test {
namespace {

using testing::HasSubstr;
using SharedIncludes = Workspace;

// The shared header asks for an instantiation whose definition only one of its includers has.
TEST_F(SharedIncludes, ATemplateDefinedAfterTheForkIsStillInstantiated) {
  write("shared.cuh", R"(struct Own { int n; };
__device__ inline void atomicAdd(Own *p, Own v) { p->n += v.n; }
template <class T> __device__ void add(T *p, T v);
template <class T> __device__ void forward(T *p) { add(p, *p); }
__device__ inline void useOwn(Own *p) { forward(p); }
)");
  write("a.cu", R"(#include "shared.cuh"
template <class T> __device__ void add(T *p, T v) { atomicAdd(p, v); }
__global__ void a(int *p) { add(p, 1); }
)");
  write("b.cu", "#include \"shared.cuh\"\n__global__ void b(int *p) { atomicOr(p, 1); }\n");

  ProcessResult shared = fencelint({"check", "-j1", "--no-cache"});
  EXPECT_THAT(shared.out, HasSubstr("a.cu:2:53: warning: 'atomicAdd'"));
  EXPECT_THAT(shared.out, HasSubstr("disagree"));
  EXPECT_EQ(fencelint({"check", "-j2", "--no-cache"}).out, shared.out);
}

TEST_F(SharedIncludes, AHeaderWithNoGuardIsReadOnce) {
  write("count.h", "#ifdef SEEN\n#define TWICE\n#endif\n#define SEEN\n");
  std::string source = "#include \"count.h\" // once\n#ifndef TWICE\n"
                       "__global__ void k(int *p) { atomicOr(p, 1); }\n#endif\n";
  write("a.cu", source);
  write("b.cu", source);

  ProcessResult result = fencelint({"migrate", "-j1"});
  EXPECT_EQ(result.status, 0) << result.out;
  EXPECT_THAT(result.out, HasSubstr("rewrote 2 calls in 2 files"));
}

TEST_F(SharedIncludes, HeadersOfOneNameInTwoFoldersStayApart) {
  write("own/names.h", "#define fetch_or(v, order) (v)\n");
  write("cuda/names.h", "\n");
  std::string source = "#include \"names.h\"\n__global__ void k(int *p) { atomicOr(p, 1); }\n";
  write("own/k.cu", source);
  write("cuda/k.cu", source);

  EXPECT_EQ(fencelint({"migrate", "-j1"}).status, 1);
  EXPECT_EQ(read("own/k.cu"), source);
  EXPECT_THAT(read("cuda/k.cu"), HasSubstr("fetch_or"));
}

} // namespace
} // namespace fencelint::test
