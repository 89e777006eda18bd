// Runs each program of faults/ as it was written and as `fencelint migrate --repair` left it.

#include "Gpu.h"

#include <cmath>
#include <cstdint>
#include <iostream>
#include <limits>

namespace fencelint::integration {
namespace {

enum class Outcome : uint8_t { Right, WrongResult, GaveUp };

std::ostream &operator<<(std::ostream &out, Outcome outcome) {
  if (outcome == Outcome::Right)
    return out << "right";
  return out << (outcome == Outcome::WrongResult ? "wrong result" : "gave up");
}

Outcome judge(const Buffer<unsigned> &stalled, bool resultIsRight) {
  if (stalled.read()[0] != 0)
    return Outcome::GaveUp;
  return resultIsRight ? Outcome::Right : Outcome::WrongResult;
}

Outcome weightedSum(const Kernels &kernels) {
  // Enough inputs that the reader has warmed its cache long before their sum is written.
  constexpr unsigned count = 1 << 14, input = 3, weight = 5;
  const Buffer<unsigned> inputs(std::vector(count, input)), job(std::vector{weight, 0U});
  const Buffer<unsigned> ready(1), result(1), stalled(1);
  kernels.run("weightedSum", {2, 1}, inputs, count, job, ready, result, stalled);
  return judge(stalled, result.read()[0] == weight * count * input);
}

Outcome deposit(const Kernels &kernels) {
  constexpr Grid grid{16, 1};
  constexpr unsigned deposits = 50, instalment = 7;
  const Buffer<unsigned> lock(1), account(std::vector{instalment, 0U}), stalled(1);
  kernels.run("deposit", grid, lock, account, deposits, stalled);
  return judge(stalled, account.read()[1] == grid.threads() * deposits * instalment);
}

Outcome appendInTurn(const Kernels &kernels) {
  constexpr Grid grid{4, 1};
  constexpr unsigned rounds = 25;
  std::vector<unsigned> expected(size_t{rounds} * grid.blocks);
  for (size_t entry = 0; entry < expected.size(); ++entry)
    expected[entry] = entry % grid.blocks;
  const Buffer<unsigned> turn(1), log(expected.size()), length(1), stalled(1);
  kernels.run("appendInTurn", grid, turn, log, length, rounds, stalled);
  return judge(stalled, log.read() == expected);
}

/// So few that contention alone cannot use up the kernel's retries.
constexpr Grid multipliers{2, 32};

Outcome product(const Kernels &kernels, float oneFactor) {
  std::vector<float> factors(multipliers.threads(), 2);
  factors.front() = oneFactor;
  const float expected = std::ldexp(oneFactor, multipliers.threads() - 1);
  const Buffer<float> result(std::vector{1.0F});
  const Buffer<unsigned> stalled(1);
  kernels.run("product", multipliers, Buffer(factors), result, stalled);
  const float found = result.read()[0];
  return judge(stalled, std::isnan(expected) ? std::isnan(found) : found == expected);
}

Outcome productWithNan(const Kernels &kernels) {
  return product(kernels, std::numeric_limits<float>::quiet_NaN());
}

struct Fault {
  std::string name;
  std::string source; ///< The stem of its file in faults/.
  Outcome (*run)(const Kernels &);
  Outcome symptom;
};

std::ostream &operator<<(std::ostream &out, const Fault &fault) { return out << fault.source; }

class Repair : public GpuTest, public testing::WithParamInterface<Fault> {
protected:
  static constexpr unsigned runs = 20;

  static unsigned runsEndingIn(Outcome outcome, const std::string &version) {
    const Kernels kernels(version + "/" + GetParam().source);
    unsigned count = 0;
    for (unsigned run = 0; run < runs; ++run)
      count += GetParam().run(kernels) == outcome;
    std::cout << version << ' ' << GetParam().source << ": " << outcome << " in " << count << " of "
              << runs << " runs\n";
    return count;
  }
};

TEST_P(Repair, GoesWrongAsWritten) { EXPECT_GT(runsEndingIn(GetParam().symptom, "faulty"), 0U); }

TEST_P(Repair, IsRightOnceRepaired) { EXPECT_EQ(runsEndingIn(Outcome::Right, "repaired"), runs); }

INSTANTIATE_TEST_SUITE_P(
    Fault, Repair,
    testing::Values(Fault{"MissingAcquire", "missing-acquire", weightedSum, Outcome::WrongResult},
                    Fault{"UnacquiredLock", "unacquired-lock", deposit, Outcome::WrongResult},
                    Fault{"PlainSpin", "plain-spin", appendInTurn, Outcome::GaveUp},
                    Fault{"NanLoop", "nan-loop", productWithNan, Outcome::GaveUp}),
    [](const auto &test) { return test.param.name; });

using NanLoop = GpuTest;

// The control: it is the NaN that makes the faulty loop give up, and not its bound.
TEST_F(NanLoop, MultipliesNumbersBeforeAndAfterTheRepair) {
  EXPECT_EQ(product(Kernels("faulty/nan-loop"), 3), Outcome::Right);
  EXPECT_EQ(product(Kernels("repaired/nan-loop"), 3), Outcome::Right);
}

} // namespace
} // namespace fencelint::integration
