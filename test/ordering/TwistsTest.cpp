// Each program is tightened in its plain form, and must not be with one twist in it.

#include "test/ordering/Warnings.h"

#include "llvm/ADT/StringExtras.h"

namespace fencelint::test {
namespace {

struct Twist {
  const char *name;
  std::string program; ///< `@` stands for one of the two texts below.
  std::string plain;
  std::string twisted;
  std::string tightened = "scoped::release"; ///< In the program after the plain form's edit only.
  Texts otherFiles = {};
};

std::ostream &operator<<(std::ostream &out, const Twist &twist) { return out << twist.name; }

std::string withDefault(const std::string &macro, int value) {
  return "#ifndef " + macro + "\n#define " + macro + " " + std::to_string(value) + "\n#endif\n";
}

/// Block 1 passes block 0's data on to block 2.
std::string relay(const std::string &before, const std::string &signal) {
  return before + R"(__device__ int data, first, second;
__global__ void k(int *out, int choice) {
  if (threadIdx.x != 0) return;
  if (blockIdx.x == 0) { data = 1; __threadfence(); atomicExch(&first, 1); }
  if (blockIdx.x == 1) {
    while (atomicAdd(&first, 0) == 0) {}
    __threadfence(); // relay
    )" + signal +
         R"(
  }
  if (blockIdx.x == 2) { while (atomicAdd(&second, 0) == 0) {} __threadfence(); *out = data; }
}
)";
}

/// Only one thread's fence stands before the barrier, unless there are more writers or rows.
std::string fenceThenBarrier(const std::string &writes, const std::string &shape) {
  return withDefault("COUNT", 1) + R"(__device__ int data[1024], ready;
__global__ void k(int *out) {
  if (blockIdx.x == 0) {
    if ()" +
         writes + R"() { data[threadIdx.x + 32 * threadIdx.y] = 1; __threadfence(); }
    __syncthreads();
    if (threadIdx.x == 0 && threadIdx.y == 0) atomicExch(&ready, 1);
  } else {
    while (atomicAdd(&ready, 0) == 0) {}
    __threadfence();
    out[threadIdx.x] = data[threadIdx.x];
  }
}
void run(int *out) { k<<<2, )" +
         shape + ">>>(out); }\n";
}

std::string counter(const std::string &choice) {
  return "#include <nv/target>\n" + withDefault("LEVEL", 0) + R"(__global__ void k(int *all) {
  __shared__ int own;
  int *to = all, *both[2] = {&own, all};
  )" + choice +
         "\n  atomicAdd(to, 1);\n}\n";
}

const std::string helpers =
    R"(__device__ inline void post(int *flag) { __threadfence(); atomicExch(flag, 1); }
__device__ inline void await(int *flag) { while (atomicAdd(flag, 0) == 0) {} __threadfence(); }
__global__ void k(int *data, int *flag, int *out) {
  if (threadIdx.x != 0) return;
  if (blockIdx.x == 0) { *data = 1; post(flag); } else { await(flag); out[blockIdx.x] = *data; }
}
)";

const std::string acquireOnly = "scoped::acquire, scoped::device); // relay";

const Twist twists[] = {
    {"OrderAtRunTime",
     relay("#include <cuda/atomic>\n",
           "cuda::atomic_ref<int, cuda::thread_scope_device>(second).store(1, @);"),
     "cuda::memory_order_release",
     "choice ? cuda::memory_order_release : cuda::memory_order_relaxed", acquireOnly},
    {"PastedName",
     relay(withDefault("KIND", 1) + R"(#define PASTE(a, b) a##b
#define JOIN(a, b) PASTE(a, b)
__device__ void signal1(int *word) { __threadfence(); atomicExch(word, 1); }
__device__ void signal2(int *word) { atomicExch(word, 1); }
)",
           "@(&second);"),
     "signal1", "JOIN(signal, KIND)", acquireOnly},
    {"OpcodeInAMacro",
     relay("#ifdef OLD\n#define OPCODE \"st.relaxed.gpu\"\n#else\n#define OPCODE "
           "\"st.release.gpu\"\n#endif\n",
           R"(asm volatile(@ ".u32 [%0], 1;" ::"l"(&second) : "memory");)"),
     "\"st.release.gpu\"", "OPCODE", acquireOnly},
    {"NumberOfWriters", fenceThenBarrier("threadIdx.x < @ && threadIdx.y == 0", "32"), "1",
     "COUNT"},
    {"CounterOfAnotherLaunch", R"(__device__ volatile int wants[2];
__global__ void k(int *out, int me, int *steps) {
  int first = atomicAdd(steps, 1);
  __threadfence();
  wants[me] = 1;
  __threadfence();
  int second = atomicAdd(steps, 1);
  __threadfence();
  out[me] = wants[1 - me] + first + second;
  __threadfence();
  atomicAdd(steps, 1);
}
void run(int *out, int *one, int *other, cudaStream_t stream) {
  k<<<1, 1>>>(out, 0, one);
  k<<<1, 1@>>>(out, 1, other);
}
)",
     "", ", 0, stream", "fetch_add(1, scoped::acq_rel)"},
    {"RowsOfAnotherLaunch", fenceThenBarrier("threadIdx.x == 0 @", "32"), "&& threadIdx.y == 0",
     ""},
    {"MemberOfAnObjectThatIsDestroyedByName",
     R"(struct Hold { int *count; __device__ ~Hold() { atomicSub(count, 1); } };
struct Task { Hold hold; __device__ ~Task() {} };
__global__ void own() { __shared__ int count; Hold hold{&count}; }
__global__ void all(Task *task) { @ }
)",
     "", "task->~Task();", "scoped::block"},
    {"FunctionObjectThatALibraryMayRun", R"(#define NAME @
struct Bump { int *bins; __device__ void NAME(int bin) const { atomicAdd(bins + bin, 1); } };
__global__ void own() { __shared__ int bins[4]; Bump{bins}.NAME(threadIdx.x % 4); }
)",
     "add", "operator()", "scoped::block"},
    {"IndexIntoPointers", counter("to = both[@];"), "0", "LEVEL", "scoped::block"},
    {"ArchitectureAsANumber",
     "#ifdef __CUDA_ARCH__\n#define ARCH __CUDA_ARCH__\n#else\n#define ARCH 0\n#endif\n" +
         counter("to = both[@ < 800];"),
     "900", "ARCH", "scoped::block"},
    {"DefaultInAHeader",
     "#include \"kind.inc\"\n" + counter("to = both[@];"),
     "0",
     "KIND",
     "scoped::block",
     {{"kind.inc", withDefault("KIND", 0)}}},
    {"MacroOfASkippedInclude",
     "#define WHERE 0\n#ifdef BIG\n#include \"big.inc\"\n#endif\n" + counter("to = both[@];"),
     "0",
     "WHERE",
     "scoped::block",
     {{"big.inc", "#undef WHERE\n#define WHERE 1\n"}}},
    {"ArgumentOfATemplate", R"(@
template <int Where> __global__ void k(int *all) {
  __shared__ int own;
  int *both[2] = {&own, all};
  atomicAdd(both[Where], 1);
}
template __global__ void k<WHERE>(int *);
)",
     "#define WHERE 0", withDefault("WHERE", 0), "scoped::block"},
    {"AssertionBehindAMacro",
     relay("#include <cassert>\n#define CHECK(x) assert(x)\n__device__ bool flush() { "
           "__threadfence(); return true; }\n",
           "@; atomicExch(&second, 1);"),
     "flush()", "CHECK(flush())", acquireOnly},
    {"TypeThatIsPassedOn", R"(#include <cuda/atomic>
__global__ void k(int *all) {
  __shared__ int own;
  cuda::atomic_ref<int> local(own);
  local.fetch_add(1, cuda::memory_order_relaxed);
  @ total(*all);
  total.fetch_add(1, cuda::memory_order_relaxed);
}
)",
     "cuda::atomic_ref<int>", "decltype(local)", "thread_scope_block"},
    {"SecondSetter", R"(__global__ void k(int *data, int *flag, int *out) {
  if (blockIdx.x == 0) {
    if (threadIdx.x == 0) { *data = 1; __threadfence(); atomicExch(flag, 1); }
    __syncthreads();
    @
  } else {
    while (atomicAdd(flag, 0) == 0) {}
    __threadfence();
    out[threadIdx.x] = *data;
  }
}
)",
     "", "if (threadIdx.x == 32) atomicExch(flag, 1);", ".store("},
    {"ScopeFromANumber",
     relay("#include <cuda/atomic>\n" + withDefault("SCOPE", 1),
           "cuda::atomic_thread_fence(cuda::memory_order_release, @); atomicExch(&second, 1);"),
     "cuda::thread_scope_device", "(cuda::thread_scope)SCOPE", acquireOnly},
    {"TargetMacro", counter("@"), "to = &own;", "NV_IF_TARGET(NV_PROVIDES_SM_80, (to = &own;))",
     "scoped::block"},
    {"RetryThatABuildTurnsOff",
     withDefault("BLOCKING", 1) + R"(__global__ void k(int *token, int *data, int *out) {
  if (threadIdx.x != 0) return;
  data[blockIdx.x] = 1;
  __threadfence();
  atomicExch(&token[blockIdx.x], 1);
  __threadfence();
  bool got;
  do got = atomicCAS(&token[1 - blockIdx.x], 1, 0) == 1; while (!got @);
  __threadfence();
  if (got) out[blockIdx.x] = data[1 - blockIdx.x];
}
)",
     "", "&& BLOCKING", "scoped::acq_rel"},
    {"HelperOfTheHostToo", R"(#include <cuda/atomic>
@ __device__ void post(int &flag) { cuda::atomic_ref<int>(flag).store(1); }
__global__ void k(int *data, int *flag, int *out) {
  if (threadIdx.x != 0) return;
  if (blockIdx.x == 0) { *data = 1; post(*flag); return; }
  while (cuda::atomic_ref<int>(*flag).load() == 0) {}
  out[blockIdx.x] = *data;
}
)",
     "", "__host__", "memory_order_release"},
    {"CallerInASkippedInclude",
     helpers + "#ifdef MORE\n#include \"@.inc\"\n#endif\n",
     "idle",
     "caller",
     "scoped::release",
     {{"idle.inc", "__global__ void idle() {}\n"},
      {"caller.inc", "__global__ void other(int *word) { post(word); }\n"}}},
};

class Twists : public Ordering, public testing::WithParamInterface<Twist> {
protected:
  std::string tightenWith(const std::string &text) const {
    writeAll(GetParam().otherFiles);
    write("a.cu", llvm::join(llvm::split(GetParam().program, '@'), text));
    ProcessResult result = fencelint({"migrate", "--tighten", "a.cu", "--", "-arch=sm_90"});
    EXPECT_THAT(result.status, testing::AnyOf(0, 1)) << result.out << result.err;
    return read("a.cu");
  }
};

TEST_P(Twists, BlockTheTighteningOfThePlainForm) {
  EXPECT_THAT(tightenWith(GetParam().plain), testing::HasSubstr(GetParam().tightened));
  EXPECT_THAT(tightenWith(GetParam().twisted),
              testing::Not(testing::HasSubstr(GetParam().tightened)));
}

INSTANTIATE_TEST_SUITE_P(, Twists, testing::ValuesIn(twists), testing::PrintToStringParamName());

} // namespace
} // namespace fencelint::test
