#include "test/ordering/Warnings.h"

#include "llvm/ADT/StringExtras.h"

namespace fencelint::test {
namespace {

using testing::HasSubstr;

const std::string include = "#include \"sync.cuh\"\n";
const std::string lock = R"(__device__ inline void enter(int *lock) {
  while (atomicCAS(lock, 0, 1) != 0) {}
  __threadfence();
}
__device__ inline void leave(int *lock) {
  __threadfence();
  atomicExch(lock, 0);
}
)";
const std::string locked =
    "__global__ void add(int *lock, int *sum) { enter(lock); *sum += 1; leave(lock); }\n";
/// It counts on the fence in `leave` to order a store with a later load.
const std::string dekker = R"(__global__ void k(volatile int *marks, int *other, int *seen) {
  marks[blockIdx.x] = 1;
  leave(other);
  seen[blockIdx.x] = marks[1 - blockIdx.x];
}
)";

class WholeProgram : public Ordering {
protected:
  /// How many seq_cst fences are left in a file.
  size_t tighten(const std::string &file, Words arguments = {}) const {
    arguments.insert(arguments.begin(), {"migrate", "--tighten", "--whole-program"});
    fencelint(arguments);
    std::string text = read(file);
    return llvm::StringRef(text).count("seq_cst") + llvm::StringRef(text).count("__threadfence");
  }

  void expectTheUnlockToStay(const std::string &otherUnit) const {
    writeAll({{"sync.cuh", lock}, {"a.cu", include + locked}, {"b.cu", include + otherUnit}});
    tighten("sync.cuh");
    std::string header = read("sync.cuh");
    EXPECT_THAT(llvm::StringRef(header).split("void leave").second.str(),
                testing::AnyOf(HasSubstr("seq_cst"), HasSubstr("__threadfence")));
  }
};

struct Protocol {
  const char *name;
  std::string helpers;
  std::string kernel;
};

std::ostream &operator<<(std::ostream &out, const Protocol &protocol) {
  return out << protocol.name;
}

class HelpersInAHeader : public WholeProgram, public testing::WithParamInterface<Protocol> {};

TEST_P(HelpersInAHeader, AreTightenedOnlyForTheWholeProgram) {
  writeAll({{"sync.cuh", GetParam().helpers},
            {"a.cu", include + GetParam().kernel},
            {"b.cu", include + "namespace other {\n" + GetParam().kernel + "}\n"},
            {"c.cu", include + "__global__ void idle() {}\n"}});
  fencelint({"migrate", "--tighten"});
  EXPECT_EQ(llvm::StringRef(read("sync.cuh")).count("seq_cst"), 2U);
  EXPECT_EQ(tighten("sync.cuh"), 0U) << read("sync.cuh");
  EXPECT_THAT(warnings({"--strict"}), testing::IsEmpty());
}

INSTANTIATE_TEST_SUITE_P(
    , HelpersInAHeader,
    testing::Values(
        Protocol{"Lock", lock, locked},
        Protocol{"TicketLock", R"(__device__ inline void enter(int *next, int *serving) {
  int ticket = atomicAdd(next, 1);
  while (atomicAdd(serving, 0) != ticket) {}
  __threadfence();
}
__device__ inline void leave(int *serving) { __threadfence(); atomicAdd(serving, 1); }
)",
                 R"(__global__ void add(int *next, int *serving, int *sum) {
  enter(next, serving);
  *sum += 1;
  leave(serving);
}
)"},
        Protocol{"Flag",
                 R"(__device__ inline void post(int *flag) { __threadfence(); atomicExch(flag, 1); }
__device__ inline void await(int *flag) { while (atomicAdd(flag, 0) == 0) {} __threadfence(); }
)",
                 R"(__global__ void pass(int *flag, int *data, int *out) {
  if (threadIdx.x != 0) return;
  if (blockIdx.x == 0) { *data = 1; post(flag); } else { await(flag); out[blockIdx.x] = *data; }
}
)"},
        Protocol{"LastBlock", R"(__device__ inline bool isLast(unsigned *done) {
  __threadfence();
  if (atomicInc(done, gridDim.x - 1) != gridDim.x - 1) return false;
  __threadfence();
  return true;
}
)",
                 R"(__global__ void sum(unsigned *done, int *parts, int *out) {
  if (threadIdx.x != 0) return;
  parts[blockIdx.x] = 1;
  if (isLast(done))
    for (unsigned block = 0; block < gridDim.x; ++block) *out += parts[block];
}
)"},
        Protocol{"Stack", R"(__device__ inline void push(int *head, int *next, int node) {
  int old;
  do {
    old = atomicAdd(head, 0);
    next[node] = old;
    __threadfence();
  } while (atomicCAS(head, old, node) != old);
}
__device__ inline int pop(int *head, int *next) {
  for (;;) {
    int top = atomicAdd(head, 0);
    if (top == 0) return 0;
    __threadfence();
    if (atomicCAS(head, top, next[top]) == top) return top;
  }
}
)",
                 R"(__global__ void work(int *head, int *next, int *out) {
  if (threadIdx.x != 0) return;
  if (blockIdx.x % 2) push(head, next, blockIdx.x); else out[blockIdx.x] = pop(head, next);
}
)"},
        Protocol{"GridBarrier", R"(__device__ inline void meet(unsigned *arrived) {
  __syncthreads();
  if (threadIdx.x == 0) {
    __threadfence();
    atomicAdd(arrived, 1);
    while (atomicAdd(arrived, 0) < gridDim.x) {}
    __threadfence();
  }
  __syncthreads();
}
)",
                 R"(__global__ void rotate(unsigned *arrived, int *staged, int *out) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  staged[i] = i;
  meet(arrived);
  out[i] = staged[(i + blockDim.x) % (gridDim.x * blockDim.x)];
}
)"}),
    [](const auto &info) { return info.param.name; });

TEST_F(WholeProgram, AUnitThatNeedsMoreKeepsAHelper) { expectTheUnlockToStay(dekker); }

TEST_F(WholeProgram, ACallerThatIsNotCompiledKeepsAHelper) {
  expectTheUnlockToStay("#ifdef OTHER\n" + dekker + "#endif\n__global__ void idle() {}\n");
}

TEST_F(WholeProgram, ACallerWhoseIncludeIsNotCompiledEitherKeepsAHelper) {
  writeAll({{"sync.cuh", lock},
            {"a.cu", include + locked},
            {"b.cu", "#ifdef OTHER\n" + include + dekker + "#endif\n__global__ void idle() {}\n"}});
  tighten("sync.cuh");
  EXPECT_THAT(read("sync.cuh"), testing::ContainsRegex("void leave[^}]*seq_cst"));
}

TEST_F(WholeProgram, AUnitThatDoesNotParseKeepsAHelper) {
  expectTheUnlockToStay("#include \"absent.h\"\n" + dekker);
}

TEST_F(WholeProgram, ACallerAcrossTheDeviceLinkerKeepsAHelper) {
  std::string exported = llvm::join(llvm::split(lock, " inline"), "") + locked;
  writeAll({{"alone/a.cu", exported},
            {"linked/a.cu", exported},
            {"linked/b.cu", "__device__ void leave(int *lock);\n" + dekker}});
  EXPECT_EQ(tighten("alone/a.cu", {"alone", "--", "-rdc=true"}), 0U);
  tighten("linked/a.cu", {"linked", "--", "-rdc=true"});
  EXPECT_THAT(read("linked/a.cu"), testing::ContainsRegex("void leave[^}]*seq_cst"));
}

} // namespace
} // namespace fencelint::test
