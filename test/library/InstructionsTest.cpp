// The PTX of every order at every scope.

#include "test/library/Library.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

#include <map>

namespace fencelint::test {
namespace {

/// The instructions that one architecture has for one scope.
struct Spelling {
  std::string scope;
  std::string sequential, acquire, release, acquireRelease;
  std::string load, loadAcquire, store, storeRelease;
  std::string add, compare;
};

Spelling spelling(const std::string &scope, const std::string &qualifier,
                  const std::string &sequential, const std::string &atom, bool hasOneWayFences) {
  const std::string both = "fence.acq_rel" + qualifier;
  return {scope,
          sequential,
          hasOneWayFences ? "fence.acquire" + qualifier : both,
          hasOneWayFences ? "fence.release" + qualifier : both,
          both,
          "ld.relaxed" + qualifier + ".b32",
          "ld.acquire" + qualifier + ".b32",
          "st.relaxed" + qualifier + ".b32",
          "st.release" + qualifier + ".b32",
          atom + ".add.u32",
          atom + ".cas.b32"};
}

std::vector<Spelling> commonScopes(bool hasOneWayFences) {
  return {spelling("block", ".cta", "membar.cta", "atom.global.cta", hasOneWayFences),
          spelling("device", ".gpu", "membar.gl", "atom.global", hasOneWayFences),
          spelling("system", ".sys", "membar.sys", "atom.global.sys", hasOneWayFences)};
}

/// A kernel's fences and memory accesses, in order and separated by spaces.
std::string memoryInstructions(llvm::StringRef ptx, const std::string &kernel) {
  const llvm::StringRef body = ptx.split(".entry " + kernel + "(").second.split("ret;").first;
  if (body.empty())
    return "no such kernel";
  const llvm::Regex instruction("^(ld|st|atom|red|fence|membar)\\.[a-z0-9_.]+");
  std::vector<llvm::StringRef> found;
  for (const llvm::StringRef line : llvm::split(body, '\n')) {
    llvm::SmallVector<llvm::StringRef> match;
    if (instruction.match(line.trim(), &match) && !match[0].starts_with("ld.param"))
      found.push_back(match[0]);
  }
  return llvm::join(found, " ");
}

using Kernels = std::map<std::string, std::vector<std::string>>;

Kernels accessesAndFences(const Spelling &s) {
  return {{"load_relaxed", {s.load}},
          {"load_acquire", {s.loadAcquire}},
          {"load_seq_cst", {s.sequential, s.loadAcquire}},
          {"store_relaxed", {s.store}},
          {"store_release", {s.storeRelease}},
          {"store_seq_cst", {s.sequential, s.store}},
          {"fence_relaxed", {}},
          {"fence_acquire", {s.acquire}},
          {"fence_release", {s.release}},
          {"fence_acq_rel", {s.acquireRelease}},
          {"fence_seq_cst", {s.sequential}}};
}

Kernels readModifyWrites(const Spelling &s) {
  return {{"add_relaxed", {s.add}},
          {"add_acquire", {s.add, s.acquire}},
          {"add_release", {s.release, s.add}},
          {"add_acq_rel", {s.release, s.add, s.acquire}},
          {"add_seq_cst", {s.sequential, s.add, s.acquire}},
          {"compare_relaxed_relaxed", {s.compare}},
          {"compare_relaxed_acquire", {s.compare, s.acquire}},
          {"compare_release_relaxed", {s.release, s.compare}},
          {"compare_release_acquire", {s.release, s.compare, s.acquire}},
          {"compare_acquire_seq_cst", {s.sequential, s.compare, s.acquire}}};
}

void expectKernels(const std::string &ptx, const std::string &scope, const Kernels &kernels) {
  for (const auto &[name, expected] : kernels)
    EXPECT_EQ(memoryInstructions(ptx, name + "_" + scope), llvm::join(expected, " "))
        << name << " at " << scope << " scope";
}

void expectScopes(const std::string &ptx, const std::vector<Spelling> &scopes) {
  for (const Spelling &s : scopes) {
    expectKernels(ptx, s.scope, accessesAndFences(s));
    expectKernels(ptx, s.scope, readModifyWrites(s));
  }
}

TEST_F(Library, UsesOneWayFencesFromHopperOn) {
  std::vector<Spelling> scopes = commonScopes(true);
  scopes.push_back(spelling("cluster", ".cluster", "fence.sc.cluster", "atom.global", true));
  output(nvcc({"-arch=sm_90", "-ptx", source("matrix.cu")}));
  expectScopes(read("matrix.ptx"), scopes);
}

TEST_F(Library, AvoidsOneWayFencesBeforeHopper) {
  output(nvcc({"-arch=sm_89", "-ptx", source("matrix.cu")}));
  expectScopes(read("matrix.ptx"), commonScopes(false));
}

// Through Clang, because nvcc 13 no longer targets these architectures.
TEST_F(Library, UsesMembarAndVolatileBeforeVolta) {
  const std::string ptx = output(clangCuda(
      {"--cuda-gpu-arch=sm_60", "--cuda-device-only", "-O2", "-S", "-o-", source("matrix.cu")}));
  const std::string load = "ld.volatile.global.b32";
  const std::string store = "st.volatile.global.b32";
  for (const Spelling &s : commonScopes(false)) {
    const std::string &bar = s.sequential;
    expectKernels(ptx, s.scope,
                  accessesAndFences({s.scope, bar, bar, bar, bar, load, load + " " + bar, store,
                                     bar + " " + store}));
  }
}

} // namespace
} // namespace fencelint::test
