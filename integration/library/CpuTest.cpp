// The library in plain C++, on CPU threads. Built with ThreadSanitizer.

#include "History.h"
#include "Perform.h"
#include "Trials.h"

#include <gtest/gtest.h>

#include <atomic>
#include <map>
#include <thread>

namespace fencelint::integration {
namespace {

/// Runs `work(0)` to `work(count - 1)`, starting them as nearly together as possible.
void onThreads(unsigned count, const std::function<void(unsigned)> &work) {
  std::atomic<unsigned> ready = 0;
  std::vector<std::jthread> threads;
  threads.reserve(count);
  for (unsigned i = 0; i < count; ++i)
    threads.emplace_back([&, i] {
      for (++ready; ready < count;)
        std::this_thread::yield();
      work(i);
    });
}

void performOnThreads(const std::string &row, std::vector<char> &cells, std::vector<Step> &steps) {
#define ENTRY(name, ...) {#name, FENCELINT_ROW(__VA_ARGS__)::perform},
  static const std::map<std::string, void (*)(void *, Step *, unsigned, unsigned, unsigned)> rows{
      FENCELINT_MATRIX(ENTRY)};
#undef ENTRY
  constexpr unsigned threads = 3;
  onThreads(threads, [&, perform = rows.at(row)](unsigned thread) {
    perform(cells.data(), steps.data(), steps.size(), thread, threads);
  });
}

const Backend cpu{.perform = performOnThreads,
                  .has16ByteAccess = true,
                  .flushesFloats = false,
                  .contendingSteps = 2048};

TEST(CpuMatrix, IsRightOnEdgeValues) { expectRightOnEdgeValues(cpu); }
TEST(CpuMatrix, IsRightUnderContention) { expectRightUnderContention(cpu); }
TEST(CpuMatrix, DoesNotTear) { expectNoTearing(cpu); }

/// Hands a plain payload to another thread. ThreadSanitizer reports a race unless `publish` and
/// `observe` synchronize.
template <class Flag, class Publish, class Observe>
void handOver(Publish publish, Observe observe) {
  // ThreadSanitizer remembers four accesses to each 8 bytes, so polling a signal that lay beside
  // the payload would make it forget the payload's write.
  alignas(16) Flag signal{};
  alignas(16) int payload = 0;
  alignas(16) int received = 0;
  const scoped::atomic_ref flag(signal, scoped::device);
  onThreads(2, [&](unsigned thread) {
    if (thread == 0) {
      payload = 42;
      publish(flag, fromBits<Flag>(1));
      return;
    }
    while (toBits(observe(flag)) == 0)
      std::this_thread::yield();
    received = payload;
  });
  EXPECT_EQ(received, 42);
}

template <class Flag, class Order> void handOverByStoreAndLoad() {
  handOver<Flag>([](auto flag, Flag set) { flag.store(set, StoreOrder<Order>()); },
                 [](auto flag) { return flag.load(LoadOrder<Order>()); });
}

template <class Flag, class Release, class Acquire> void handOverByReadModifyWrite() {
  handOver<Flag>([](auto flag, Flag set) { flag.exchange(set, Release()); },
                 [](auto flag) { return flag.compare_and_swap(Flag{}, Flag{}, Acquire()); });
  handOver<Flag>([](auto flag, Flag set) { flag.fetch_add(set, Release()); },
                 [](auto flag) { return flag.fetch_max(Flag{}, Acquire()); });
}

template <class Flag> void handOverInEveryWay() {
  handOverByStoreAndLoad<Flag, scoped::acq_rel_order>();
  handOverByStoreAndLoad<Flag, scoped::seq_cst_order>();
  handOverByReadModifyWrite<Flag, scoped::release_order, scoped::acquire_order>();
  handOverByReadModifyWrite<Flag, scoped::acq_rel_order, scoped::seq_cst_order>();
}

TEST(CpuHandOff, OrdersAPlainPayload) {
  handOverInEveryWay<unsigned char>();
  handOverInEveryWay<float>();
  handOverInEveryWay<ulonglong2>();
}

void handOverWithoutOrder() {
  handOverByStoreAndLoad<unsigned, scoped::relaxed_order>();
  std::exit(0); // ThreadSanitizer changes the status if it has reported anything.
}

TEST(CpuHandOff, IsARaceWhenRelaxed) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_DEATH(handOverWithoutOrder(), "ThreadSanitizer: data race");
}

/// Two additions of 1 to a byte that held 255.
std::string faultInTwoAdditions(Bits firstOld, Bits secondOld, Bits sum, Bits neighbour = 7) {
  const auto addition = [](Bits old) { return Step{1, 0, old, Operation::add, 0, false}; };
  return faultIn({{Kind::unsignedInteger, 1, 1, true},
                  Operation::add,
                  {255, 7},
                  {sum, neighbour},
                  {addition(firstOld), addition(secondOld)}},
                 false);
}

TEST(MatrixReference, AcceptsOnlySequentialHistories) {
  EXPECT_EQ(faultInTwoAdditions(255, 0, 1), "");
  EXPECT_EQ(faultInTwoAdditions(0, 255, 1), "");
  EXPECT_NE(faultInTwoAdditions(255, 255, 0), "") << "a lost update";
  EXPECT_NE(faultInTwoAdditions(0, 1, 1), "") << "new values returned for old ones";
  EXPECT_NE(faultInTwoAdditions(255, 0, 1, 8), "") << "a carry into the neighbour";
}

} // namespace
} // namespace fencelint::integration
