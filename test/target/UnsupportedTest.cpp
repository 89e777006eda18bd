#include "test/ordering/Warnings.h"

#include "llvm/ADT/StringExtras.h"

#include <set>

namespace fencelint::test {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using Lines = std::set<std::string>;

const std::string onlyThisCheck = "--checks=-*,fencelint-unsupported-target";
const std::string plugin = "-load=" FENCELINT_BINARY_DIR "/lib/fencelint-tidy.so";
const std::string clangTidy = FENCELINT_LLVM_BIN_DIR "/clang-tidy";

Words withFlags(Words words, const Words &architectures) {
  words.emplace_back("--");
  for (const std::string &number : architectures)
    words.push_back("-gencode=arch=compute_" + number + ",code=sm_" + number);
  return words;
}

Lines linesOf(llvm::StringRef output) {
  Lines lines;
  for (const Warning &warning : parseWarnings(output))
    lines.insert(warning.file + ":" + std::to_string(warning.line));
  return lines;
}

/// A line that ends in `// lacking: 50 62` must get a warning for just those architectures.
Lines linesMarked(const Texts &texts, const std::string &architecture) {
  Lines lines;
  for (const auto &[name, text] : texts) {
    unsigned number = 0;
    for (llvm::StringRef line : llvm::split(text, '\n')) {
      llvm::StringRef mark = line.split("// lacking: ").second;
      ++number;
      if (mark == "all" || mark.contains(architecture))
        lines.insert(name + ":" + std::to_string(number));
    }
  }
  return lines;
}

class Unsupported : public Ordering {
protected:
  ProcessResult check(const Words &architectures) const {
    return fencelint(withFlags({"check", "-j1", onlyThisCheck}, architectures));
  }

  /// The exported command parses for the highest architecture alone.
  ProcessResult tidyFor(const Words &architectures, const Words &arguments) const {
    EXPECT_EQ(fencelint(withFlags({"export-commands", "-o", "tidy"}, architectures)).status, 0);
    Words command = {clangTidy, plugin, "-p=tidy"};
    llvm::append_range(command, arguments);
    ProcessResult result = run(command);
    EXPECT_EQ(result.status, 0) << result.out << result.err;
    return result;
  }
};

class EachArchitecture : public Unsupported, public testing::WithParamInterface<const char *> {};

TEST_P(EachArchitecture, WarnsOfWhatItLacks) {
  Texts texts = readFixtures("target");
  writeAll(texts);
  ProcessResult result = check({GetParam()});
  EXPECT_EQ(result.status, 1) << result.err;
  EXPECT_EQ(linesOf(result.out), linesMarked(texts, GetParam()));
}

INSTANTIATE_TEST_SUITE_P(Unsupported, EachArchitecture,
                         testing::Values("50", "60", "62", "72", "90"));

TEST_F(Unsupported, TheLowestArchitectureIsNamed) {
  Texts texts = readFixtures("target");
  writeAll(texts);
  ProcessResult result = check({"50", "60", "90"});
  EXPECT_EQ(result.status, 1) << result.err;
  EXPECT_EQ(linesOf(result.out), linesMarked(texts, "50"));
  EXPECT_THAT(result.out, HasSubstr("legacy.cu:10:3: warning: '__threadfence_cluster' is not "
                                    "supported on sm_50: cluster scope needs sm_90 or later "
                                    "[fencelint-unsupported-target]\n"));
  EXPECT_THAT(result.out, Not(HasSubstr("on sm_60")));
  EXPECT_THAT(result.err, Not(HasSubstr("ordering fault")));
}

TEST_F(Unsupported, ThePluginJudgesTheLowestFromTheHighest) {
  Texts texts = readFixtures("target");
  texts.erase("overloads.cu");
  writeAll(texts);
  Words arguments = {onlyThisCheck};
  llvm::append_range(arguments, llvm::make_first_range(texts));
  EXPECT_EQ(linesOf(tidyFor({"50", "90"}, arguments).out), linesMarked(texts, "50"));
}

TEST_F(Unsupported, ThePluginJudgesFromTheHostPass) {
  write("a.cu", R"(__global__ void k(int *count) {
  __threadfence_cluster();
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 900
  __threadfence_cluster();
#endif
})");
  EXPECT_EQ(
      linesOf(tidyFor({"80", "90"}, {onlyThisCheck, "--extra-arg=--cuda-host-only", "a.cu"}).out),
      Lines{"a.cu:2"});
}

TEST_F(Unsupported, AGuardThatTheLowestPassesIsNoGuard) {
  write("a.cu", R"(__global__ void k() {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 700
  __threadfence_cluster();
#endif
})");
  EXPECT_EQ(linesOf(tidyFor({"60", "80", "90"}, {onlyThisCheck, "a.cu"}).out), Lines{"a.cu:3"});
  EXPECT_THAT(check({"60", "80", "90"}).out, HasSubstr("is not supported on sm_80"));
}

TEST_F(Unsupported, PascalUnderWindows) {
  write("a.cu", "#define _WIN32\n__global__ void k(int *count) { atomicAdd_system(count, 1); }\n");
  EXPECT_THAT(check({"61"}).out, HasSubstr("under Windows needs sm_70 or later"));
  EXPECT_EQ(check({"70"}).status, 0);
}

TEST_F(Unsupported, AStandInInASystemHeaderCounts) {
  write("system/old.h", R"(#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 600
__device__ double atomicAdd(volatile double *address, double value);
#endif
)");
  write("src/a.cu", "#include <old.h>\n__global__ void k(double *sum) { atomicAdd(sum, 1.0); }\n");
  Words arguments = withFlags({"check", "-j1", onlyThisCheck, "src"}, {"50", "90"});
  llvm::append_range(arguments, Words{"-isystem", "system"});
  ProcessResult result = fencelint(arguments);
  EXPECT_EQ(result.status, 0) << result.out << result.err;
}

TEST_F(Unsupported, NolintSilencesIt) {
  write("a.cu", "__global__ void k() { __threadfence_cluster(); } // NOLINT(*-target)\n");
  EXPECT_EQ(check({"80"}).status, 0);
}

// Tegra's sm_62 compiles the legacy call, and the library does not.
TEST_F(Unsupported, WhatTheLibraryWouldRefuseIsNotRewritten) {
  const std::string source = R"(__global__ void k(int *count) {
  atomicAdd(count, 1);
  atomicAdd_system(count, 1);
#ifdef PEERS
  atomicSub_system(count, 1);
#endif
}
__host__ __device__ inline void either(int *count) {
#ifdef __CUDA_ARCH__
  atomicOr_system(count, 1);
#endif
}
void host(int *count) { either(count); }
)";
  write("command.cu", source);
  write("plugin.cu", source);
  const Words architectures = {"60", "62", "90"};
  tidyFor(architectures, {"--checks=-*,fencelint-legacy-*", "--fix", "plugin.cu"});
  ProcessResult result = fencelint(withFlags({"migrate", "-j1", "command.cu"}, architectures));
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.out, HasSubstr("on sm_62: a read-modify-write at system scope needs Tegra"));
  EXPECT_THAT(read("command.cu"), HasSubstr("scoped::device"));
  EXPECT_THAT(read("command.cu"), Not(HasSubstr("scoped::system")));
  EXPECT_EQ(read("plugin.cu"), read("command.cu"));
}

TEST_F(Unsupported, NoRepairWidensToAScopeThatIsLacking) {
  write("a.cu", readFixtures("ordering", ".bad.cu").at("circle_hits.bad.cu"));
  auto repairFor = [&](const Words &architectures) {
    return fencelint(withFlags({"migrate", "-j1", "--repair", "--diff"}, architectures)).out;
  };
  EXPECT_THAT(repairFor({"90"}), HasSubstr("scoped::system)."));
  EXPECT_THAT(repairFor({"62", "90"}), Not(HasSubstr("scoped::system).")));
}

TEST_F(Unsupported, ACopyOfTheLibraryRaisesNothing) {
  ASSERT_EQ(fencelint({"vendor", "third_party"}).status, 0);
  write("a.cu", R"(#include <scoped/atomic.h>
__global__ void k(char *bytes, float *most) {
  scoped::atomic_add(bytes, 1, scoped::relaxed, scoped::block);
  scoped::atomic_max(most, 1.0F, scoped::seq_cst, scoped::device);
})");
  Words arguments = withFlags({"check", "-j1", "--strict"}, {"50", "90"});
  arguments.emplace_back("-Ithird_party");
  ProcessResult result = fencelint(arguments);
  EXPECT_EQ(result.status, 0) << result.err;
  EXPECT_THAT(result.out, IsEmpty());
}

} // namespace
} // namespace fencelint::test
