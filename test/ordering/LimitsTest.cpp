#include "test/ordering/Warnings.h"

#include "llvm/Support/FormatVariadic.h"

namespace fencelint::test {
namespace {

class Limits : public Ordering {};

TEST_F(Limits, SurvivesRecursionAndFunctionPointers) {
  expectMarkedFaults({{"a.cu", R"(__device__ int odd(int n);
__device__ int even(int n) { return n == 0 ? 1 : odd(n - 1) + even(n / 2); }
__device__ int odd(int n) { return n == 0 ? 0 : even(n - 1); }
__global__ void recursive(int *lock, int *sum, int n) {
  int value = even(n);
  while (atomicCAS(lock, 0, 1) != 0) {}
  __threadfence();
  *sum += value;
  atomicExch(lock, 0); // fault: missing-release
}
__global__ void indirect(int *lock, int *sum, void (*mayFence)()) { // fault: not-analysed
  while (atomicCAS(lock, 0, 1) != 0) {}
  mayFence();
  *sum += 1;
  mayFence();
  atomicExch(lock, 0);
}
)"}});
}

TEST_F(Limits, FinishesAThousandHandOffs) {
  constexpr int count = 1000;
  std::string variables;
  std::string posts;
  std::string waits;
  for (int index = 0; index < count; ++index) {
    variables += llvm::formatv("__device__ int box{0}, flag{0};\n", index);
    posts += llvm::formatv("box{0} = 1; __threadfence(); atomicExch(&flag{0}, 1);\n", index);
    waits +=
        llvm::formatv("while (!atomicAdd(&flag{0}, 0)); __threadfence(); sum += box{0};\n", index);
  }
  // The one fault, at the very end, shows that the analysis got there.
  expectMarkedFaults(
      {{"a.cu", variables + R"(__device__ int box, flag;
__global__ void k(int *out) {
if (threadIdx.x != 0) return;
int sum = 0;
if (blockIdx.x == 0) {
)" + posts + "box = 1; __threadfence(); atomicExch(&flag, 1);\n} else {\n" +
                    waits + R"(while (!atomicAdd(&flag, 0)); // fault: missing-acquire
out[blockIdx.x] = sum + box;
}
}
)"}});
}

std::string repeated(int count, const char *format) {
  std::string text;
  for (int index = 0; index < count; ++index)
    text += llvm::formatv(/*Validate=*/false, format, index);
  return text;
}

/// A hand-off with no release, and some code between its payload and its signal.
std::string unreleased(const std::string &between, const std::string &onKernel,
                       const std::string &onSignal) {
  return "__global__ void k(int *data, int *flag, int *out, int *more) { " + onKernel +
         "\nif (blockIdx.x == 0) {\n*data = 1;\n" + between + "\natomicExch(flag, 1); " + onSignal +
         "\n} else {\nwhile (atomicAdd(flag, 0) == 0) {}\n__threadfence();\n*out = *data;\n}\n}\n";
}

const std::string missingRelease = "// fault: missing-release";
const std::string notAnalysed = "// fault: not-analysed";

TEST_F(Limits, AFaultIsFoundHoweverFarItsPayloadIs) {
  expectMarkedFaults(
      {{"a.cu", unreleased(repeated(3000, "atomicAdd(&more[{0}], 1);\n"), "", missingRelease)}});
}

TEST_F(Limits, ADeepCallIsFollowedToItsEnd) {
  std::string sum = R"(template <int N> __device__ int sum(const int *w) {
  if constexpr (N == 0) return 0; else return w[N] + sum<N - 1>(w);
}
)";
  expectMarkedFaults({{"a.cu", sum + unreleased("*more = sum<200>(more);", "", missingRelease)}});
}

TEST_F(Limits, ALongChainOfValuesDoesNotOverflowTheStack) {
  std::string chain =
      "int i = *more;\n" + repeated(20'000, "i = i * 3 + (i > {0});\n") + "if (i) more[i] = 1;";
  writeAll({{"a.cu", unreleased(chain, "", "")}});
  EXPECT_THAT(warnings(), testing::ElementsAre(testing::Field(
                              &Warning::check, testing::AnyOf("missing-release", "not-analysed"))));
}

TEST_F(Limits, NestingPastTheLimitIsReported) {
  std::string chain = "__device__ int f0(int *p) { return *p; }\n";
  for (int depth = 1; depth <= 1500; ++depth)
    chain +=
        llvm::formatv("__device__ int f{0}(int *p) {{ return f{1}(p) + 1; }\n", depth, depth - 1);
  expectMarkedFaults({{"a.cu", chain + unreleased("*more = f1500(more);", notAnalysed, "")}});
}

TEST_F(Limits, AJumpIntoALoopIsReported) {
  expectMarkedFaults({{"a.cu", R"(__global__ void resume(int *data, int n) { // fault: not-analysed
  int i = 0;
  if (n > 4) goto inside;
  for (; i < n; ++i) {
    data[i] = 0;
  inside:
    data[i] += 1;
  }
}
)"}});
}

TEST_F(Limits, ACaseWithinAnotherStatementIsReported) {
  expectMarkedFaults({{"a.cu", R"(__global__ void duff(int *data, int n) { // fault: not-analysed
  switch (n % 2) {
  case 0: do { *data++ = 0;
  case 1: *data++ = 1; } while ((n -= 2) > 0);
  }
}
)"}});
}

TEST_F(Limits, ManyChoicesBetweenStructsAreFollowed) {
  std::string choices = "struct S { int *p, a, b; } s{more, 0, 0}, t = s;\n" +
                        repeated(60, "t = s; t.a = {0}; s.b = {0}; s = more[{0}] ? s : t;\n") +
                        "*s.p = 1;";
  expectMarkedFaults({{"a.cu", unreleased(choices, "", missingRelease)}});
}

TEST_F(Limits, ALongChoiceOfOwnVariablesIsReported) {
  std::string choices =
      "int a = 0, b = 0, *p = &a;\n" + repeated(5000, "p = more[{0}] ? &b : p;\n") + "*more = *p;";
  expectMarkedFaults({{"a.cu", unreleased(choices, notAnalysed, "")}});
}

/// The first block runs `writer` with `threads` threads, and the others read `data[7]` after a
/// wait.
std::string handOffFrom(const std::string &writer, unsigned threads) {
  return "__device__ int *elsewhere(const int *);\n"
         "__global__ void k(int *data, int *flag, const unsigned long long *key, int *out) {\n"
         "  if (blockIdx.x == 0) {\n" +
         writer +
         "\n  } else {\n"
         "    while (atomicAdd(flag, 0) == 0) {}\n    __threadfence();\n    *out = data[7];\n  "
         "}\n}\n"
         "void run(int *d, int *f, unsigned long long *key, int *o) { k<<<2, " +
         std::to_string(threads) + ">>>(d, f, key, o); }\n";
}

TEST_F(Limits, AnAddressThatIsHardToFollowHidesNoFault) {
  for (const char *store :
       {"data[unsigned(*key) >> 24] = 1;", "data[(*key >> 40) & 255] = 1;",
        "data[*key / 16777216] = 1;", "*elsewhere(data) = 1;",
        "struct { int *p; } own{data}; void *any = &own; ((decltype(own) *)any)->p[7] = 1;",
        "*(int *)(((unsigned long)(data + 7) + 3) & ~3ul) = 1;",
        "*(int *)(((unsigned long)(data + 7) + 3) / 4 * 4) = 1;",
        R"(asm volatile("st.u32 [%0+56/2], 1;" ::"l"(data) : "memory");)",
        R"(asm volatile(".loc 1 2 3\n st.u32 [%0+28], 1;" ::"l"(data) : "memory");)"}) {
    write("a.cu", handOffFrom(store + std::string("\natomicExch(flag, 1);"), 1));
    EXPECT_THAT(warnings(),
                testing::ElementsAre(testing::Field(&Warning::check, "missing-release")))
        << store;
    write("a.cu", handOffFrom(store + std::string("\n__threadfence();\natomicExch(flag, 1);"), 1));
    EXPECT_THAT(warnings(), testing::IsEmpty()) << store;
  }
}

TEST_F(Limits, DataThatIsCarvedFromTheSignalsBufferIsPayload) {
  for (const char *data :
       {"(int *)(((unsigned long)(flag + 1) + 127) / 128 * 128)",
        "(int *)(((unsigned long)(flag + 1) + 127) >> 7 << 7)", "elsewhere(flag)"}) {
    std::string source = handOffFrom("data[7] = 1;\natomicExch(flag, 1);", 1);
    write("a.cu", source.insert(source.find("  if ("), "  data = " + std::string(data) + ";\n"));
    EXPECT_THAT(warnings(),
                testing::ElementsAre(testing::Field(&Warning::check, "missing-release")))
        << data;
  }
}

TEST_F(Limits, ABarrierJoinsOnlyTheThreadsThatTakePartInIt) {
  auto byHalves = [](const std::string &lower, const std::string &upper) {
    return "if (threadIdx.x < blockDim.x / 2) " + lower + "; else " + upper + ";";
  };
  auto ptx = [](const std::string &text) {
    return "asm volatile(\"" + text + ";\" ::: \"memory\")";
  };
  struct Case {
    std::string barriers;
    unsigned threads;
    size_t faults;
  };
  for (const auto &[barriers, threads, faults] : std::vector<Case>{
           {byHalves(ptx("bar.sync 1, 64"), ptx("bar.sync 2, 64")), 128, 1},
           {byHalves(ptx("bar.sync 1, 128"), ptx("bar.sync 1, 128")), 128, 0},
           {byHalves(ptx("bar.arrive 1, 64"), ptx("bar.sync 1, 64")), 64, 1},
           {byHalves(ptx("bar.sync 1, 64"), ptx("bar.arrive 1, 64")), 64, 0},
           {byHalves("__syncwarp(0xffff)", "__syncwarp(0xffff0000)"), 32, 1},
           {byHalves("__syncwarp()", "__syncwarp()"), 32, 0},
           {"__syncwarp(0xffffu << (threadIdx.x & 16));", 32, 1},
           {"__syncwarp(0xffffu << (threadIdx.x & 16)); __syncwarp(0x55555555u << "
            "(threadIdx.x & 1));",
            32, 0},
           {"__syncwarp(0xffffu << (threadIdx.x & 16)); __syncwarp(0xffu << (threadIdx.x & 24));",
            32, 1},
           {byHalves(ptx("bar.sync 1, 64"), ptx("bar.sync 2, 64")) + "__syncwarp(__activemask());",
            128, 1},
           {R"(int g = threadIdx.x / 64; asm volatile("bar.sync %0, 64;" ::"r"(1 + g) : "memory");
if (threadIdx.x / 32 == 2) asm volatile("bar.arrive %0, 64;" ::"r"(4 + (g ^ 1)) : "memory");
else if (threadIdx.x < 32) asm volatile("bar.sync %0, 64;" ::"r"(4 + g) : "memory");)",
            128, 0},
           {"__syncwarp(0xffff);", 16, 0},
           {"if (blockDim.x > 256) __syncthreads();", 128, 1},
           {"if (threadIdx.x > 256) __syncthreads();", 128, 1},
           {"if (blockDim.x > 32) __syncthreads(); else __syncwarp();", 128, 0},
           {"if (gridDim.x > 1) __syncthreads();", 128, 0},
           {"if (threadIdx.x >= 64) return;" + ptx("bar.sync 1, 64") + ";", 128, 1},
           {ptx("bar.sync 1, 64") + ";", 128, 1},
           {"if (__shfl_sync(~0u, threadIdx.x / 64, 0) == 0)" + ptx("bar.sync 1, 64") + "; else " +
                ptx("bar.sync 2, 64") + ";",
            128, 1},
           {byHalves(ptx("bar.sync 1, 64"), ptx("bar.sync 2, 64")) + "if (threadIdx.x < 32)" +
                ptx("bar.arrive 3, 64") + "; else if (threadIdx.x >= 96)" + ptx("bar.sync 3, 64") +
                ";",
            128, 1}}) {
    write("a.cu",
          handOffFrom("data[blockDim.x - 1 - threadIdx.x] = 1;\n" + barriers +
                          "\nif (threadIdx.x == 0) { __threadfence(); atomicExch(flag, 1); }",
                      threads));
    EXPECT_THAT(warnings(), testing::SizeIs(faults)) << barriers;
  }
}

TEST_F(Limits, EachRoleOfASpecialisedBlockIsFollowed) {
  const std::string macros = R"(#define SYNC asm volatile("bar.sync 1, 128;" ::: "memory");
#define ARRIVE asm volatile("bar.arrive 1, 128;" ::: "memory");
#define DATA data[127 - threadIdx.x] = 1;
#define FENCE __threadfence();
#define SIGNAL if (threadIdx.x == 0) atomicExch(flag, 1);
)";
  struct Case {
    std::string workers;
    std::string leaders;
    size_t faults;
  };
  for (const auto &[workers, leaders, faults] : std::vector<Case>{
           {"DATA ARRIVE", "SYNC FENCE SIGNAL", 0},
           {"DATA FENCE ARRIVE", "SYNC SIGNAL", 0},
           {"DATA __syncthreads();", "__syncthreads(); FENCE SIGNAL", 0},
           {"DATA ARRIVE", "if (threadIdx.x == 0) atomicExch(flag + 1, 1); SYNC FENCE SIGNAL", 0},
           {"DATA ARRIVE", "SYNC SIGNAL", 1},
           {"DATA ARRIVE", "FENCE SYNC SIGNAL", 1},
           {"DATA ARRIVE FENCE", "SYNC SIGNAL", 1},
           {"DATA ARRIVE", "FENCE SIGNAL SYNC", 1},
           {"ARRIVE DATA", "SYNC FENCE SIGNAL", 1},
           {"DATA __syncthreads();", "FENCE SIGNAL __syncthreads();", 1},
           {"DATA", "FENCE SIGNAL", 1}})
    for (const std::string &writer :
         {llvm::formatv("if (threadIdx.x >= 32) {{ {0} } else {{ {1} }", workers, leaders).str(),
          llvm::formatv("if (threadIdx.x < 32) {{ {1} } if (threadIdx.x >= 32) {{ {0} }", workers,
                        leaders)
              .str(),
          llvm::formatv("switch (threadIdx.x / 32) {{ case 0: {1} break; default: {0} }", workers,
                        leaders)
              .str()}) {
      write("a.cu", macros + handOffFrom(writer, 128));
      EXPECT_THAT(warnings(),
                  testing::AllOf(testing::SizeIs(faults),
                                 testing::Each(testing::Field(&Warning::check, "missing-release"))))
          << writer;
    }
}

TEST_F(Limits, AnotherRolesAtomicsAreNotALocksData) {
  expectMarkedFaults({{"a.cu", R"(__global__ void k(int *lock, int *pending, int *total) {
  if (threadIdx.x == 0) {
    while (atomicCAS(lock, 0, 1) != 0) {}
    __threadfence();
    *total += atomicExch(pending, 0);
    __threadfence();
    atomicExch(lock, 0);
  } else {
    atomicAdd(pending, 1);
  }
}
)"}});
}

TEST_F(Limits, AnotherRolesDataMayBelongToALaterSignal) {
  auto program = [](const std::string &wait) {
    return R"(__global__ void k(int *head, int *body, int *flag, int *count, int *out) {
  if (blockIdx.x == 0) {
    if (threadIdx.x == 0) { *head = 1; __threadfence(); atomicExch(flag, 1); }
    else body[threadIdx.x] = 1;
    __threadfence();
    atomicAdd(count, 1);
  } else {
    while (atomicAdd(flag, 0) == 0) {}
    )" + wait +
           R"(
    __threadfence();
    out[threadIdx.x] = *head + body[threadIdx.x];
  }
}
void run(int *h, int *b, int *f, int *c, int *o) { k<<<2, 128>>>(h, b, f, c, o); }
)";
  };
  write("a.cu", program("while (atomicAdd(count, 0) < 128) {}"));
  EXPECT_THAT(warnings(), testing::IsEmpty());
  write("a.cu", program(""));
  EXPECT_THAT(warnings(), testing::ElementsAre(testing::Field(&Warning::check, "missing-release")));
}

TEST_F(Limits, ABarrierNamedAtRunTimeIsReportedOnlyWhereAHandOffRestsOnIt) {
  auto sync = [](const std::string &name) {
    return R"(asm volatile("bar.sync %0, 128;" ::"r"(int()" + name + R"x()) : "memory");)x";
  };
  std::string twoNames = "if (threadIdx.x < 64) " + sync("*key") + " else " + sync("3");
  auto warningsAfter = [&](const std::string &barriers) {
    write("a.cu",
          handOffFrom("data[127 - threadIdx.x] = 1;\n" + barriers +
                          "\nif (threadIdx.x == 0) { __threadfence(); atomicExch(flag, 1); }",
                      128));
    return warnings();
  };
  auto isNotAnalysed = testing::ElementsAre(testing::Field(&Warning::check, "not-analysed"));
  EXPECT_THAT(warningsAfter(twoNames), isNotAnalysed);
  EXPECT_THAT(warningsAfter(sync("key[threadIdx.x / 32]")), isNotAnalysed);
  EXPECT_THAT(warningsAfter(twoNames + "__syncthreads();"), testing::IsEmpty());
  EXPECT_THAT(warningsAfter(sync("*key")), testing::IsEmpty());
  EXPECT_THAT(warningsAfter("if (threadIdx.x >= *key) return;" + sync("1")), isNotAnalysed);
}

TEST_F(Limits, UnknownCodeIsReportedOnlyWhereItHidesAFault) {
  std::string unseen = "__device__ void unseen();\n";
  expectMarkedFaults(
      {{"hides.cu", unseen + unreleased("unseen();", notAnalysed, "")},
       {"fenced.cu", unseen + unreleased("unseen(); __threadfence();", "", "")},
       {"skipped.cu", unseen + unreleased("if (*more) unseen();", "", missingRelease)},
       {"ptx.cu", unreleased("asm volatile(\"call.uni f;\");", notAnalysed, "")}},
      {"--", "-rdc=true"});
}

} // namespace
} // namespace fencelint::test
