// Launches, checks and times two builds of kernels/handoffs.cu. See docs/tightening-speed.md.

#include "Timing.h"
#include "kernels/handoffs.h"

#include <cmath>
#include <cstring>
#include <numeric>
#include <random>

namespace {

using Values = std::vector<unsigned>;
using Words = DeviceArray<unsigned>;
/// The compiled kernels: as they were written, and then tightened.
using Builds = std::vector<cudaLibrary_t>;
using Times = std::vector<float>;

constexpr unsigned million = 1 << 20;

Values randomValues(unsigned count) {
  Values values(count);
  std::ranges::generate(values, std::mt19937(count));
  return values;
}

/// Few enough blocks for all to run at once.
unsigned residentBlocks() {
  int multiprocessors = 0;
  require(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0));
  return 2 * multiprocessors;
}

template <class T> bool holds(const DeviceArray<T> &array, const std::vector<T> &expected) {
  return std::memcmp(array.download().data(), expected.data(), expected.size() * sizeof(T)) == 0;
}

void include(Summary &summary, unsigned value) {
  summary = {summary.count + 1, summary.sum + value, std::max(summary.largest, value)};
}

struct Trial {
  const char *kernel;
  unsigned blocks;
  std::function<void()> reset;
  std::function<bool()> isRight;
};

/// Ends the program if a build gives a wrong result.
template <class... Arguments>
Times measure(const Builds &builds, const Trial &trial, Arguments... arguments) {
  constexpr int checkedRuns = 10;
  void *addresses[] = {&arguments...};
  std::vector<Launch> launches;
  for (const cudaLibrary_t build : builds) {
    cudaKernel_t kernel = nullptr;
    require(cudaLibraryGetKernel(&kernel, build, trial.kernel));
    launches.push_back([&, kernel] {
      require(cudaLaunchKernel(static_cast<const void *>(kernel), trial.blocks, blockSize,
                               addresses, 0, nullptr));
    });
    for (int run = 0; run != checkedRuns; ++run) {
      trial.reset();
      launches.back()();
      if (!trial.isRight()) {
        std::fprintf(stderr, "benchmark: %s gave a wrong result %s tightening\n", trial.kernel,
                     build == builds.front() ? "before" : "after");
        std::exit(1);
      }
    }
  }
  return medianMilliseconds(launches, trial.reset);
}

template <class... Arrays> std::function<void()> clearing(const Arrays &...arrays) {
  return [&] { (arrays.clear(), ...); };
}

Times globalLocks(const Builds &builds) {
  constexpr unsigned count = 4 * million, groupCount = million / 4;
  const Values values = randomValues(count);
  std::vector<Summary> expected(groupCount);
  for (const unsigned value : values)
    include(expected[value % groupCount], value);

  const Words input(values), locks(groupCount);
  const DeviceArray<Summary> groups(groupCount);
  return measure(builds,
                 {"globalLocks", count / blockSize, clearing(groups, locks),
                  [&] { return holds(groups, expected); }},
                 input.get(), groups.get(), locks.get(), groupCount);
}

Times sharedLocks(const Builds &builds) {
  constexpr unsigned count = 16 * million, blocks = 1024;
  const Values values = randomValues(count);
  std::vector<Summary> expected(blocks * blockSize);
  for (unsigned i = 0; i != count; ++i)
    include(expected[i / blockSize % blocks * blockSize + values[i] % blockSize], values[i]);

  const Words input(values);
  const DeviceArray<Summary> results(expected.size());
  return measure(
      builds, {"sharedLocks", blocks, clearing(results), [&] { return holds(results, expected); }},
      input.get(), count, results.get());
}

Times gridBarrier(const Builds &builds) {
  constexpr unsigned count = million / 4, steps = 1000;
  const Values values = randomValues(count);
  Values expected = values, next(count);
  for (unsigned step = 0; step != steps; ++step) {
    for (unsigned i = 0; i != count; ++i)
      next[i] = expected[(i - 1) % count] + expected[i] + expected[(i + 1) % count];
    expected.swap(next);
  }

  const Words cells(2 * count), arrivals(1);
  const auto reset = [&] {
    clearing(cells, arrivals)();
    cells.upload(values);
  };
  return measure(builds,
                 {"gridBarrier", residentBlocks(), reset, [&] { return holds(cells, expected); }},
                 cells.get(), count, steps, arrivals.get());
}

Times chainedScan(const Builds &builds) {
  constexpr unsigned count = 16 * million, tiles = count / (blockSize * valuesPerThread);
  const Values values = randomValues(count);
  Values expected(count);
  std::partial_sum(values.begin(), values.end(), expected.begin());

  const Words input(values), sums(count), nextTile(1), totals(tiles), ready(tiles);
  return measure(builds,
                 {"chainedScan", tiles, clearing(sums, nextTile, totals, ready),
                  [&] { return holds(sums, expected); }},
                 input.get(), sums.get(), nextTile.get(), totals.get(), ready.get());
}

Times workQueue(const Builds &builds) {
  constexpr unsigned count = 4 * million;
  const Values values = randomValues(count);
  Values expected(count);
  std::ranges::transform(values, expected.begin(), scramble);

  const Words input(values), filled(count), tail(1), head(1), results(count);
  const DeviceArray<Task> tasks(count);
  return measure(builds,
                 {"workQueue", residentBlocks(), clearing(tasks, filled, tail, head, results),
                  [&] { return holds(results, expected); }},
                 input.get(), count, tasks.get(), filled.get(), tail.get(), head.get(),
                 results.get());
}

Times lastBlockReduction(const Builds &builds) {
  constexpr unsigned count = 16 * million, blocks = 1024;
  const Values values = randomValues(count);
  const Values expected{std::reduce(values.begin(), values.end())};

  const Words input(values), partials(blocks), tickets(1), total(1);
  return measure(builds,
                 {"lastBlockReduction", blocks, clearing(partials, tickets, total),
                  [&] { return holds(total, expected); }},
                 input.get(), count, partials.get(), tickets.get(), total.get());
}

/// Returns the speed-up.
double printRow(const char *name, const Times &times) {
  const double speedUp = times[0] / times[1];
  std::printf("| %s | %.4f | %.4f | %.2f |\n", name, times[0], times[1], speedUp);
  return speedUp;
}

cudaLibrary_t load(const char *fatbin) {
  cudaLibrary_t build = nullptr;
  require(cudaLibraryLoadFromFile(&build, fatbin, nullptr, nullptr, 0, nullptr, nullptr, 0));
  return build;
}

} // namespace

int main(int argc, char **argv) {
  if (argc != 3) {
    std::fputs("usage: tightening BEFORE.fatbin AFTER.fatbin\n", stderr);
    return 2;
  }
  printDevice();
  const Builds builds{load(argv[1]), load(argv[2])};
  std::puts("| Milliseconds | Legacy | Tightened | Speed-up |\n|---|--:|--:|--:|");
  double product = printRow("Global locks", globalLocks(builds));
  product *= printRow("Shared-memory locks", sharedLocks(builds));
  product *= printRow("Grid barrier", gridBarrier(builds));
  product *= printRow("Chained scan", chainedScan(builds));
  std::printf("| Geometric mean of those four | | | %.2f |\n", std::pow(product, 1.0 / 4));
  printRow("Work queue", workQueue(builds));
  printRow("Last-block reduction", lastBlockReduction(builds));
}
