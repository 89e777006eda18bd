// nvcc's choice of registers in a loop depends on small things in the functions that it inlines, so
// one kernel for each overload does not show that a rewrite keeps the machine code.

#include "test/rewrite/Migration.h"

#include "llvm/Support/FormatVariadic.h"

#include <random>

namespace fencelint::test {
namespace {

using llvm::formatv;
using llvm::StringRef;

class LoopWriter {
public:
  explicit LoopWriter(unsigned seed) : random(seed) {}

  std::string kernel(unsigned number) {
    std::tie(function, type) = pick<std::pair<StringRef, StringRef>>({
        {"atomicAdd", "float"},
        {"atomicAdd", "double"},
        {"atomicAdd_block", "int"},
        {"atomicSub", "unsigned"},
        {"atomicExch", "float"},
        {"atomicMax", "long long"},
        {"atomicXor_system", "unsigned"},
        {"atomicInc", "unsigned"},
        {"atomicCAS", "int"},
        {"atomicCAS", "unsigned short"},
        {"atomicCAS_block", "unsigned long long"},
    });
    std::string text =
        formatv("__global__ void k{0}({1} *a, {1} *b, const {1} *x, {1} *out, float *f, int n) {{\n"
                "  __shared__ {1} tile[256];\n"
                "  int t = blockIdx.x * blockDim.x + threadIdx.x;\n"
                "  x += t * n;\n"
                "  {1} last = x[t];\n",
                number, type);
    for (unsigned loops = 1 + (random() % 2); loops != 0; --loops) {
      text += pick<StringRef>(
          {"  for (int i = 0; i < n; ++i) {\n", "  for (int i = t; i < n; i += blockDim.x) {\n"});
      for (unsigned statements = 2 + (random() % 3); statements != 0; --statements)
        text += "    " + statement() + "\n";
      text += "  }\n";
    }
    return text + "  out[t] = last + tile[t];\n}\n";
  }

private:
  template <class T> T pick(std::initializer_list<T> choices) {
    return choices.begin()[random() % choices.size()];
  }

  StringRef value() { return pick<StringRef>({"x[i]", "x[i] * x[t]", "last", "1", "f[i]"}); }

  std::string statement() {
    std::string call = (function + "(").str();
    call += pick<StringRef>({"&a[i]", "&b[i]", "a + i", "&b[i * n + t]", "&tile[i]", "b"});
    for (int values = function.contains("CAS") ? 2 : 1; values != 0; --values)
      call += (", " + value()).str();
    call += ");";
    return pick<std::string>({call, call, "last = " + call, "out[i] = " + call,
                              "if (f[i] > 0) " + call, "f[i] += f[t];"});
  }

  std::mt19937 random;
  StringRef function;
  StringRef type;
};

class Loops : public Migration, public testing::WithParamInterface<const char *> {};

TEST_P(Loops, KeepTheirMachineCode) {
  constexpr unsigned kernels = 150;
  LoopWriter writer(1);
  std::string text;
  for (unsigned number = 0; number != kernels; ++number)
    text += writer.kernel(number);
  write("a.cu", text);
  ProcessResult result =
      fencelint({"migrate", "--verify", "--checks=-*,fencelint-legacy-*", "--", GetParam()});
  EXPECT_EQ(result.status, 0) << result.out << result.err;
  EXPECT_THAT(result.out, testing::HasSubstr(formatv("identical: {0} kernels", kernels).str()));
}

INSTANTIATE_TEST_SUITE_P(Dialects, Loops, testing::Values("-std=c++14", "-std=c++17"));

/// With this many variables, one more local object changes which registers nvcc gives them.
std::string crowdedKernel(StringRef addition) {
  return formatv(R"(__global__ void crowded(int *a, volatile int *x) {{
  int v0, v1, v2, v3, v4, c0, r;
  v0 = 1; v1 = 1; v2 = 1; v3 = threadIdx.x; v4 = 1; c0 = x[1];
  while (v0 < x[0]) {{
    if (v1) {{ v0 = max(v3, v3); v2 = v0 + c0; }
    while (x[v1]) {{ v1 = v2 + 1; v2 = x[v3]; }
    if (x[v3]) {{
      v2 = max(v4, v3); v3 = v4 + 1;
    } else {{
      do {{ r = {0}; v3 += r; } while (x[v4]);
      v2 = x[v0]; v1 = v3 + c0;
    }
    if (v3) x[v1] = v4;
  }
  *a = v0;
}
)",
                 addition);
}

class Respelling : public Migration {
protected:
  std::string migrate() const {
    ProcessResult result = fencelint({"migrate", "--verify", "--checks=-*,fencelint-legacy-*"});
    EXPECT_EQ(result.status, 0) << result.out << result.err;
    EXPECT_THAT(result.out, testing::HasSubstr("machine code identical"));
    return result.out;
  }

  static constexpr const char *helper =
      "__device__ inline void count(int *n) { atomicAdd(n, 1); }\n";
  static constexpr const char *asFunction =
      "scoped::atomic_add(a, 1, scoped::relaxed, scoped::device)";
};

TEST_F(Respelling, AFileWhoseCodeWouldChangeGetsFunctionsAndItsHeadersDoNot) {
  write("count.cuh", helper);
  write("a.cu", "#include \"count.cuh\"\n" + crowdedKernel("atomicAdd(a, 1)"));
  write("b.cu", "__global__ void other(int *n) { atomicAdd(n, 1); }\n");
  EXPECT_THAT(migrate(), testing::HasSubstr("a.cu: calls are spelled as functions"));
  EXPECT_THAT(read("a.cu"), testing::EndsWith(crowdedKernel(asFunction)));
  for (const char *file : {"count.cuh", "b.cu"})
    EXPECT_THAT(read(file), testing::HasSubstr("scoped::atomic_ref(*n, ")) << file;
}

TEST_F(Respelling, NoFunctionIsNamedLikeAMacroOfAnyBranch) {
  std::string text = "#ifdef PORTABLE\n#define atomic_add(p, v) (*(p) += (v))\n#endif\n" +
                     crowdedKernel("atomicAdd(a, 1)");
  write("a.cu", text);
  EXPECT_THAT(fencelint({"migrate", "--verify"}).out, testing::HasSubstr("machine code differs"));
  EXPECT_EQ(read("a.cu"), text);
}

TEST_F(Respelling, AHeaderFollowsIfItsIncluderWasNotEnough) {
  write("crowded.cuh", crowdedKernel("atomicAdd(a, 1)"));
  write("a.cu", "#include \"crowded.cuh\"\n" + std::string(helper));
  migrate();
  EXPECT_THAT(read("crowded.cuh"), testing::EndsWith(crowdedKernel(asFunction)));
}

} // namespace
} // namespace fencelint::test
