#include "test/ordering/Warnings.h"

#include "llvm/ADT/StringExtras.h"

namespace fencelint::test {
namespace {

using testing::IsEmpty;

/// One way to write a hand-off's two ends, with ORDER and SCOPE left open.
struct Spelling {
  const char *name;
  const char *signal;
  const char *poll;
};

const Spelling spellings[] = {
    {"members", "scoped::atomic_ref(*flag, scoped::SCOPE).store(1, scoped::ORDER)",
     "scoped::atomic_ref(*flag, scoped::SCOPE).load(scoped::ORDER)"},
    {"store", "scoped::atomic_store(flag, 1, scoped::ORDER, scoped::SCOPE)",
     "scoped::atomic_load(flag, scoped::ORDER, scoped::SCOPE)"},
    {"add", "scoped::atomic_add(flag, 1, scoped::ORDER, scoped::SCOPE)",
     "scoped::atomic_or(flag, 0, scoped::ORDER, scoped::SCOPE)"},
    {"swap", "scoped::atomic_exchange(flag, 1, scoped::ORDER, scoped::SCOPE)",
     "scoped::atomic_cas(flag, 1, 1, scoped::ORDER, scoped::SCOPE)"},
    {"update",
     "scoped::atomic_update(flag, [](int old) { return old + 1; }, scoped::ORDER, scoped::SCOPE)",
     "scoped::atomic_load(flag, scoped::ORDER, scoped::SCOPE)"},
    {"fetch_update",
     "scoped::atomic_ref(*flag, scoped::SCOPE)"
     ".fetch_update([](const auto &old) { return 2 * old + 1; }, scoped::ORDER)",
     "scoped::atomic_load(flag, scoped::ORDER, scoped::SCOPE)"},
};

std::string filled(llvm::StringRef call, llvm::StringRef order, llvm::StringRef scope) {
  std::string ordered = llvm::join(llvm::split(call, "ORDER"), order);
  return llvm::join(llvm::split(ordered, "SCOPE"), scope);
}

/// A poll stays relaxed, and acquires by a fence after its loop.
std::string handOff(const Spelling &spelling, bool ordered, llvm::StringRef scope) {
  std::string fence =
      ordered ? "    scoped::atomic_thread_fence(scoped::acquire, scoped::device);\n" : "";
  return R"(#include <scoped/atomic.h>
__global__ void pass(int *data, int *flag, int *out) {
  if (blockIdx.x == 0 && threadIdx.x == 0) {
    *data = 42;
    )" + filled(spelling.signal, ordered ? "release" : "relaxed", scope) +
         R"(;
  } else if (blockIdx.x == 1 && threadIdx.x == 0) {
    while ()" +
         filled(spelling.poll, "relaxed", scope) + R"( == 0) {
    }
)" + fence +
         R"(    *out = *data;
  }
}
)";
}

class FreeFunctions : public Ordering {
protected:
  void writeEach(bool ordered, llvm::StringRef scope) const {
    for (const Spelling &spelling : spellings)
      write(std::string(spelling.name) + ".cu", handOff(spelling, ordered, scope));
  }

  static Words faultsOf(const Spelling &spelling, const std::vector<Warning> &all) {
    Words faults;
    for (const Warning &warning : all)
      if (warning.file == std::string(spelling.name) + ".cu")
        faults.push_back(std::to_string(warning.line) + " " + warning.check);
    return faults;
  }

  void expectFaultsAndRepairs(const Words &faults) const {
    std::vector<Warning> all = warnings();
    EXPECT_EQ(fencelint({"migrate", "-j1", "--repair"}).status, 0);
    for (const Spelling &spelling : spellings) {
      EXPECT_EQ(faultsOf(spelling, all), faults) << spelling.name;
      EXPECT_EQ(read(std::string(spelling.name) + ".cu"), handOff(spelling, true, "device"));
    }
  }
};

TEST_F(FreeFunctions, MissingOrdersAreFoundAndRepaired) {
  writeEach(false, "device");
  expectFaultsAndRepairs({"5 missing-release", "7 missing-acquire"});
  EXPECT_THAT(warnings(), IsEmpty());
}

TEST_F(FreeFunctions, NarrowScopesAreFoundAndRepaired) {
  writeEach(true, "block");
  expectFaultsAndRepairs({"5 narrow-scope", "7 narrow-scope"});
}

TEST_F(FreeFunctions, AnUpdateThatAddsClaimsASlot) {
  write("a.cu", R"(#include <scoped/atomic.h>
__global__ void append(int *size, int *items) {
  auto next = [](int old) { return old + 1; };
  items[scoped::atomic_update(size, next, scoped::relaxed, scoped::device)] = threadIdx.x;
})");
  EXPECT_THAT(warnings(), IsEmpty());
}

TEST_F(FreeFunctions, HostCodeRaisesNothing) {
  const std::string threads = R"(#include <scoped/atomic.h>
int data, flag;
void produce() {
  data = 42;
  scoped::atomic_store(&flag, 1, scoped::relaxed, scoped::block);
}
int consume() {
  while (scoped::atomic_ref(flag, scoped::block).load(scoped::relaxed) == 0) {
  }
  return data;
}
)";
  write("plain.cpp", threads);
  write("mixed.cu", threads + R"(
__global__ void count(int *total) { scoped::atomic_add(total, 1, scoped::relaxed, scoped::device); }
int run(int *total) {
  produce();
  count<<<2, 32>>>(total);
  return consume();
})");
  EXPECT_THAT(warnings({"--strict", "plain.cpp", "mixed.cu"}), IsEmpty());
}

} // namespace
} // namespace fencelint::test
