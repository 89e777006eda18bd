// The host side and the CPU reference of each program in counting.cu and synchronization.cu.

#include "Program.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <random>
#include <stdexcept>

namespace fencelint::integration {
namespace {

using Words = Buffer<unsigned>;

constexpr Grid large{128, 128};
/// Few enough blocks for all to run at once, as programs that wait for each other need.
constexpr Grid resident{8, 128};

/// One number from 1 to `limit` for each thread, the same on every run.
Result inputsFor(Grid grid, unsigned limit = 1000000) {
  std::minstd_rand random(grid.threads());
  Result inputs(grid.threads());
  std::ranges::generate(inputs, [&] { return 1 + random() % limit; });
  return inputs;
}

unsigned sum(const Result &values) { return std::accumulate(values.begin(), values.end(), 0U); }

Result sorted(Result values) {
  std::ranges::sort(values);
  return values;
}

Result flattened(const std::multimap<unsigned, unsigned> &pairs) {
  Result values;
  for (const auto &[key, value] : pairs)
    values.insert(values.end(), {key, value});
  return values;
}

void requireNoStall(const Words &stalled) {
  if (stalled.read()[0] != 0)
    throw std::runtime_error("a thread gave up waiting");
}

Program histogram() {
  const Result inputs = inputsFor(large);
  Result reference(256);
  for (const unsigned input : inputs)
    ++reference[input % 256];
  return {"histogram", "counting", reference, [=](const Kernels &kernels) {
            const Words bins(256);
            kernels.run("histogram", large, Words(inputs), bins);
            return bins.read();
          }};
}

// The sums are small whole numbers, so floats add them exactly in any order.
Program scatter() {
  static constexpr unsigned targets = 100;
  const Result inputs = inputsFor(large);
  Result reference(targets);
  for (const unsigned input : inputs)
    reference[input % targets] += input / targets % 8;
  return {"scatter", "counting", reference, [=](const Kernels &kernels) {
            const Buffer<float> sums(targets);
            kernels.run("scatter", large, Words(inputs), sums, targets);
            const std::vector<float> values = sums.read();
            return Result(values.begin(), values.end());
          }};
}

Program compaction() {
  const Result inputs = inputsFor(large);
  Result reference = sorted(inputs);
  std::erase_if(reference, [](unsigned input) { return input % 3 != 0; });
  return {"compaction", "counting", reference, [=](const Kernels &kernels) {
            const Words kept(inputs.size()), count(1);
            kernels.run("compaction", large, Words(inputs), kept, count);
            Result values = kept.read();
            values.resize(count.read()[0]);
            return sorted(values);
          }};
}

Program lastBlockReduction() {
  const Result inputs = inputsFor(large);
  return {"lastBlockReduction", "synchronization", {sum(inputs), 0}, [=](const Kernels &kernels) {
            const Words tickets(1), total(1);
            kernels.run("lastBlockReduction", large, Words(inputs), Words(large.blocks), tickets,
                        total);
            return Result{total.read()[0], tickets.read()[0]};
          }};
}

Program spinLock() {
  static constexpr Grid grid{64, 4};
  const Result inputs = inputsFor(grid);
  return {"spinLock", "synchronization", {sum(inputs)}, [=](const Kernels &kernels) {
            const Words total(1), stalled(1);
            kernels.run("spinLock", grid, Words(inputs), Words(1), total, stalled);
            requireNoStall(stalled);
            return total.read();
          }};
}

Program gridBarrier() {
  static constexpr unsigned rounds = 20;
  const Result inputs = inputsFor(resident);
  Result reference = inputs;
  for (unsigned round = 0; round < rounds; ++round) {
    const Result cells = reference;
    for (size_t i = 0; i < cells.size(); ++i)
      reference[i] = 2 * cells[i] + cells[(i + resident.threadsPerBlock + 1) % cells.size()];
  }
  return {"gridBarrier", "synchronization", reference, [=](const Kernels &kernels) {
            const Words cells(inputs), stalled(1);
            kernels.run("gridBarrier", resident, cells, rounds, Words(1), stalled);
            requireNoStall(stalled);
            return cells.read();
          }};
}

Program hashInsert() {
  static constexpr unsigned distinctKeys = 200, slots = 256;
  const Result inputs = inputsFor(large, distinctKeys);
  std::map<unsigned, unsigned> reference;
  for (const unsigned input : inputs)
    ++reference[input];
  return {"hashInsert", "synchronization", flattened({reference.begin(), reference.end()}),
          [=](const Kernels &kernels) {
            const Words keys(slots), counts(slots);
            kernels.run("hashInsert", large, Words(inputs), keys, counts, slots);
            const Result keyAt = keys.read(), countAt = counts.read();
            std::multimap<unsigned, unsigned> table;
            for (unsigned slot = 0; slot < slots; ++slot)
              if (keyAt[slot] != 0)
                table.emplace(keyAt[slot], countAt[slot]);
            return flattened(table);
          }};
}

Program workQueue() {
  const Result inputs = inputsFor(resident);
  return {"workQueue", "synchronization", sorted(inputs), [=](const Kernels &kernels) {
            const Words items(inputs.size()), filled(inputs.size()), outputs(inputs.size()),
                stalled(1);
            kernels.run("workQueue", resident, Words(inputs), items, filled, Words(2), outputs,
                        stalled);
            requireNoStall(stalled);
            return sorted(outputs.read());
          }};
}

} // namespace

Program roundRobin() {
  static constexpr unsigned workers = 7;
  Result reference(workers);
  for (unsigned thread = 0; thread < large.threads(); ++thread)
    ++reference[thread % workers];
  return {"roundRobin", "counting", reference, [](const Kernels &kernels) {
            const Words loads(workers);
            kernels.run("roundRobin", large, Words(1), loads, workers);
            return loads.read();
          }};
}

std::vector<Program> applications() {
  return {histogram(), scatter(),     compaction(), roundRobin(), lastBlockReduction(),
          spinLock(),  gridBarrier(), hashInsert(), workQueue()};
}

} // namespace fencelint::integration
