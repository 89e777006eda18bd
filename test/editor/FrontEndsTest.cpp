// Every check in the table reports alike in the command, in clang-tidy and in the editor.

#include "checks/core/CheckTable.h"
#include "test/editor/LanguageServer.h"
#include "test/support/Samples.h"

#include "llvm/ADT/StringExtras.h"

namespace fencelint::test {
namespace {

std::string handOff(const std::string &publish, const std::string &await) {
  return "__device__ int data, flag;\n__global__ void pass(int *out) {\n"
         "  if (blockIdx.x == 0) {\n    data = 1;\n    " +
         publish + "\n  } else {\n    " + await + "\n    out[blockIdx.x] = data;\n  }\n}\n";
}

/// For each check, a source that it flags.
Texts samples() {
  std::string release = "__threadfence();\n    atomicExch(&flag, 1);";
  std::string wait = "while (atomicAdd(&flag, 0) == 0) {}";
  std::string acquire = wait + "\n    __threadfence();";
  return {
      {"legacy-atomic", "__global__ void k(int *a) { atomicAdd(a, 1); }\n"},
      {"legacy-fence", "__global__ void k() { __threadfence(); }\n"},
      {"missing-release", handOff("atomicExch(&flag, 1);", acquire)},
      {"missing-acquire", handOff(release, wait)},
      {"narrow-scope", handOff("__threadfence_block();\n    atomicExch(&flag, 1);", acquire)},
      {"plain-access", handOff(release, "while (flag == 0) {}\n    __threadfence();")},
      {"strong-order", handOff(release, acquire)},
      {"cas-loop", readFixtures("ordering").at("scatter_product.bad.cu")},
      {"counter-reset", "__global__ void k(int *count) {\n  if (blockIdx.x == 0) *count = 0;\n  "
                        "__syncthreads();\n  atomicAdd(count, 1);\n}\n"},
      {"float-minmax",
       "__global__ void k(float *top, float x) { atomicMax((int *)top, __float_as_int(x)); }\n"},
      {"unsupported-target", "__global__ void k() { int mine = 0; atomicAdd(&mine, 1); }\n"},
      {"wide-scope", "__global__ void k() { __shared__ int count; atomicAdd(&count, 1); }\n"},
      {"default-order", "#include <cuda/atomic>\n__global__ void k(int *n) { "
                        "cuda::atomic_ref<int>(*n).fetch_add(1); }\n"},
      {"not-analysed", tooLargeToAnalyse()},
  };
}

std::string stemOf(const CheckInfo &check) { return check.name.split('-').second.str(); }

class FrontEnds : public Ordering, public testing::WithParamInterface<CheckInfo> {};

TEST_P(FrontEnds, AgreeWithAllChecksOn) {
  std::string text = samples()[stemOf(GetParam())];
  write("a.cu", text);
  write(".clang-tidy", "Checks: fencelint-*\n");
  write("compile_commands.json",
        R"([{"file": "a.cu", "command": "nvcc -arch=sm_80 -c a.cu", "directory": ")" + path() +
            "\"}]");

  std::vector<Warning> expected = parseWarnings(fencelint({"check", "-j1"}).out);
  EXPECT_THAT(expected, testing::Contains(testing::Field(&Warning::check, stemOf(GetParam()))));
  EXPECT_EQ(parseWarnings(tidy({path("a.cu")}).out), expected);
  Shown shown = LanguageServer(path()).show("a.cu", text);
  EXPECT_EQ(shown.findings, expected);
  EXPECT_THAT(shown.others, testing::IsEmpty());
}

INSTANTIATE_TEST_SUITE_P(EveryCheck, FrontEnds, testing::ValuesIn(allChecks),
                         [](const auto &instance) {
                           return llvm::join(llvm::split(stemOf(instance.param), '-'), "_");
                         });

} // namespace
} // namespace fencelint::test
