#include "test/editor/LanguageServer.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <thread>

namespace fencelint::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::SizeIs;

const std::string counter = "static __global__ void count(int *n) { atomicAdd(n, 1); }\n";
const std::string unfenced = R"(__device__ int data, flag;
__global__ void pass(int *out) {
  if (blockIdx.x == 0) {
    data = 1;
    atomicExch(&flag, 1);
  } else {
    while (atomicAdd(&flag, 0) == 0) {}
    __threadfence();
    *out = data;
  }
}
)";

class Editor : public Ordering {
protected:
  Shown open(const std::string &name, const std::string &text) {
    write(name, text);
    return server.show(name, text);
  }

  /// As CMake writes it for nvcc, with a C++ file beside.
  void writeDatabase(const std::string &flags = "") const {
    write("build/includes.rsp", "-I\"" + path("my include") + "\"\n");
    std::string nvcc =
        FENCELINT_NVCC
        " -forward-unknown-to-host-compiler --options-file includes.rsp -std=c++17 -gencode "
        "arch=compute_80,code=sm_80 -Xcompiler=-fPIC,-DFORWARDED --expt-relaxed-constexpr " +
        flags + " -x cu -c ../src/main.cu -o main.o";
    auto entry = [&](const std::string &file, const std::string &command) {
      return llvm::json::Object{
          {"directory", path("build")}, {"file", path(file)}, {"command", command}};
    };
    write("build/compile_commands.json",
          llvm::formatv("{0}",
                        llvm::json::Value{entry("src/main.cu", nvcc),
                                          entry("src/host.cpp", "g++ -Wall -c ../src/host.cpp")})
              .str());
  }

  /// Returns the editor's view, which must be the command's.
  Shown expectAsCommand(const std::string &name, const std::string &text) {
    Shown shown = open(name, text);
    std::vector<Warning> expected = parseWarnings(fencelint({"check", "-j1", "."}).out);
    std::erase_if(expected, [&](const Warning &warning) { return warning.file != name; });
    EXPECT_THAT(expected, Not(IsEmpty()));
    std::vector<Warning> different;
    std::ranges::set_symmetric_difference(shown.findings, expected, std::back_inserter(different));
    EXPECT_THAT(different, IsEmpty());
    EXPECT_THAT(shown.others, IsEmpty());
    return shown;
  }

  LanguageServer server{path()};
};

/// Every ordering fixture in a namespace of its own: what precedes its first kernel, and the rest.
std::pair<std::string, std::string> splitFixtures() {
  std::string helpers = "#include <cuda_runtime.h>\n#include <utility>\n";
  std::string kernels;
  Texts fixtures = readFixtures("ordering", ".cu");
  for (auto [index, text] : llvm::enumerate(llvm::make_second_range(fixtures))) {
    std::string code = llvm::join(llvm::split(text, "extern \"C\""), "extern \"C++\"");
    size_t cut = code.rfind("\n\n", code.find("__global__"));
    helpers += llvm::formatv("namespace case{0} {{\n{1}\n}\n", index, code.substr(0, cut));
    kernels += llvm::formatv("namespace case{0} {{{1}}\n", index, code.substr(cut));
  }
  return {helpers, kernels};
}

TEST_F(Editor, FindsWhatTheCommandFinds) {
  auto [helpers, kernels] = splitFixtures();
  expectAsCommand("all.cu", helpers + kernels);
}

TEST_F(Editor, FindsTheSameWithHelpersInAHeader) {
  auto [helpers, kernels] = splitFixtures();
  write("helpers.cuh", helpers);
  expectAsCommand("all.cu", "#include \"helpers.cuh\"\n" + kernels);
}

TEST_F(Editor, SeesIntoLibrariesAndThePreamble) {
  write("other.cuh", R"(#pragma once
__device__ int sent, ready;
__global__ void receive(int *out) {
  while (atomicAdd(&ready, 0) == 0) {}
  __threadfence();
  *out = sent;
}
__device__ inline void settle() { __threadfence(); }
)");
  std::string text = R"(#include <cooperative_groups.h>
#include <cub/block/block_reduce.cuh>
#include <cuda/atomic>
#include <cuda/barrier>
#include <scoped/atomic.h>
#include "other.cuh"
#define BUMP(p) atomicAdd(p, 1)
__global__ void byHelper() { sent = 1; settle(); atomicExch(&ready, 1); }
__global__ void byScoped() {
  sent = 2;
  scoped::atomic_thread_fence(scoped::release, scoped::device);
  BUMP(&ready);
}
__global__ void byLibcu() {
  sent = 3;
  cuda::atomic_ref<int, cuda::thread_scope_device>(ready).store(1, cuda::memory_order_release);
}
__global__ void byBlock(int *sums, unsigned *done) {
  using Reduce = cub::BlockReduce<int, 64>;
  __shared__ Reduce::TempStorage storage;
  __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
  __shared__ bool last;
  int sum = Reduce(storage).Sum(1);
  if (threadIdx.x == 0) {
    sums[blockIdx.x] = sum;
    __threadfence();
    last = atomicInc(done, gridDim.x) == gridDim.x - 1;
    __threadfence();
  }
  cooperative_groups::this_thread_block().sync();
  if (last) sums[gridDim.x + threadIdx.x] = sums[threadIdx.x];
}
void launch() { byHelper << <1, 1 >> > (); }
)";
  Shown shown = expectAsCommand("main.cu", text);
  EXPECT_THAT(shown.checks(), testing::Each(testing::StartsWith("legacy-")));
  EXPECT_THAT(shown.fixed["legacy-atomic"], Contains(HasSubstr("#define BUMP(p) scoped::")));

  write("other.cuh", "__device__ int sent, ready;\n__device__ inline void settle() {}\n");
  EXPECT_THAT(server.show("main.cu", text + "\n").others, IsEmpty());
}

TEST_F(Editor, EachQuickFixStandsAlone) {
  Shown shown = open("main.cu", unfenced);
  ASSERT_THAT(shown.fixed["legacy-atomic"], SizeIs(2));
  ASSERT_THAT(shown.fixed["legacy-fence"], SizeIs(1));
  ASSERT_THAT(shown.fixed["missing-release"], SizeIs(1));
  Words files;
  for (const auto &[check, texts] : shown.fixed) {
    for (const std::string &text : texts) {
      write(files.emplace_back(llvm::formatv("fixed{0}.cu", files.size())), text);
      Shown next = server.show("main.cu", text);
      EXPECT_THAT(next.others, IsEmpty()) << text;
      EXPECT_LT(llvm::count(next.checks(), check), llvm::count(shown.checks(), check)) << text;
      for (const std::string &again : next.fixed["legacy-atomic"])
        EXPECT_EQ(llvm::StringRef(again).count("#include"), 1U) << again;
    }
  }
  expectToCompile(files);
}

TEST_F(Editor, OffersNoRepairThatReachesIntoAHeader) {
  write("wait.cuh", "__device__ int data, flag;\n#define RAISE() atomicExch_block(&flag, 1)\n");
  Shown shown = expectAsCommand("main.cu", R"(#include "wait.cuh"
__global__ void pass(int *out) {
  if (blockIdx.x == 0) {
    data = 1;
    __threadfence();
    RAISE();
  } else {
    while (atomicAdd(&flag, 0) == 0) {}
    __threadfence();
    *out = data;
  }
}
)");
  EXPECT_THAT(shown.checks(), Contains("narrow-scope"));
  EXPECT_THAT(shown.fixed["narrow-scope"], IsEmpty());
}

TEST_F(Editor, RaisesNoAlarmOverAHalfTypedFence) {
  std::string text = unfenced;
  text.insert(text.find("atomicExch"), "__threadf ");
  Shown shown = open("main.cu", text);
  EXPECT_THAT(shown.others, Not(IsEmpty()));
  EXPECT_THAT(shown.checks(), testing::Each(testing::StartsWith("legacy-")));
}

TEST_F(Editor, ReadsAnUntouchedNvccDatabase) {
  writeDatabase();
  std::string devicePass =
      "#include <size.h>\nstatic_assert(__CUDA_ARCH__ == 800 && FORWARDED && size, \"\");\n";
  write("my include/size.h", "const int size = 1;\n");
  write("src/included.hpp", devicePass + "namespace included { " + counter + "}\n");
  const std::pair<std::string, std::string> files[] = {
      {"src/lone.cuh", "#pragma once\n" + devicePass + counter},
      {"src/host.h", devicePass + counter},
      {"src/main.cu", "#include \"cuda_runtime.h\"\n#include \"included.hpp\"\n" + counter},
      {"src/included.hpp", read("src/included.hpp")}};
  for (const auto &[name, text] : files) {
    Shown shown = open(name, text);
    EXPECT_THAT(shown.checks(), ElementsAre("legacy-atomic")) << name;
    EXPECT_THAT(shown.others, IsEmpty()) << name;
  }
  Shown host = open("src/host.cpp", "#include <stddef.h>\nsize_t f() { int unused; return 0; "
                                    "}\n#ifdef __CUDACC__\n#error\n#endif\n");
  EXPECT_THAT(host.others, ElementsAre(HasSubstr("-Wunused-variable")));
}

TEST_F(Editor, PicksUpAnEditedDatabase) {
  writeDatabase();
  std::string text = "#ifdef COUNTING\n" + counter + "#endif\n";
  Shown shown = open("src/main.cu", text);
  EXPECT_THAT(shown.findings, IsEmpty());
  writeDatabase("-DCOUNTING");
  // clangd looks at the database again only after a few seconds.
  for (int attempt = 0; attempt < 60 && shown.findings.empty(); ++attempt) {
    std::this_thread::sleep_for(std::chrono::seconds(1));
    shown = server.show("src/main.cu", text += "\n");
  }
  EXPECT_THAT(shown.checks(), ElementsAre("legacy-atomic"));
}

TEST_F(Editor, HonoursConfigurationFiles) {
  write("silent/.clang-tidy", "Checks: '-*,bugprone-*'\n");
  write("silent/.clangd", "CompileFlags: {Add: [-Wunused-variable]}\nDiagnostics: {ClangTidy: "
                          "{Remove: fencelint-legacy-atomic}}\n");
  Shown shown = open("silent/main.cu", unfenced + "void f() { int unused; }\n");
  EXPECT_THAT(shown.checks(), ElementsAre("missing-release", "legacy-fence"));
  EXPECT_THAT(shown.others, ElementsAre(HasSubstr("-Wunused-variable")));

  write("chosen/.clang-tidy", "Checks: '-*,fencelint-missing-release'\n");
  EXPECT_THAT(open("chosen/main.cu", unfenced).checks(), ElementsAre("missing-release"));
}

TEST_F(Editor, HonoursCheckOptions) {
  write(".clang-tidy", "CheckOptions: {fencelint-plain-access.Strict: true}\n");
  std::string formalOnly = readFixtures("ordering", ".cu").at("peel_graph.bad.cu");
  EXPECT_THAT(open("main.cu", formalOnly).checks(), Contains("plain-access"));
}

TEST_F(Editor, HonoursNolint) {
  Shown shown = open("main.cu", R"(__global__ void count(int *n) {
  atomicAdd(n, 1); // NOLINT
  atomicAdd(n, 2); // NOLINT(fencelint-legacy-*)
  // NOLINTNEXTLINE(fencelint-legacy-atomic)
  atomicAdd(n, 3);
  // NOLINTBEGIN
  atomicAdd(n, 4);
  // NOLINTEND
  atomicAdd(n, 5); // NOLINT(bugprone-*)
}
)");
  ASSERT_THAT(shown.findings, SizeIs(1));
  EXPECT_EQ(shown.findings.front().line, 9U);
  EXPECT_THAT(shown.fixed["legacy-atomic"], ElementsAre(HasSubstr("#include <scoped/atomic.h>")));
}

TEST_F(Editor, AcceptsWhatNvccAccepts) {
  write("both.cuh", "#define UNROLL #pragma unroll\n__host__ __device__ int one();\n");
  expectAsCommand("main.cu", R"(#include "both.cuh"
__device__ int one() { return 1; }
__global__ void k(int *p) {
  asm("mov.u32 %0, %laneid;" : "=r"(*p));
  UNROLL
  for (int i = 0; i < 2; ++i) atomicAdd(p, one());
}
)");
}

} // namespace
} // namespace fencelint::test
