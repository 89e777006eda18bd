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

} // namespace
} // namespace fencelint::test
