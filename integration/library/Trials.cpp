#include "Trials.h"

#include "History.h"
#include "Reference.h"
#include "Types.h"

#include <gtest/gtest.h>

#include <cstring>
#include <random>

namespace fencelint::integration {
namespace {

constexpr const char *operationNames[] = {"load",
                                          "store",
                                          "exchange",
                                          "update",
                                          "retry",
                                          "compare_and_swap",
                                          "compare_exchange",
                                          "add",
                                          "sub",
                                          "min",
                                          "max",
                                          "and",
                                          "or",
                                          "xor",
                                          "inc",
                                          "dec"};
static_assert(std::size(operationNames) == static_cast<size_t>(Operation::dec) + 1);

struct Trial {
  std::string row;
  Layout layout;
  Operation operation;
};

std::vector<Trial> trialsFor(const Backend &backend) {
  std::vector<Trial> trials;
  const auto addRow = [&](const char *row, Kind kind, unsigned size, unsigned elements) {
    const Layout layout{kind, size, elements, size < 16 || backend.has16ByteAccess};
    for (size_t i = 0; i < std::size(operationNames); ++i)
      if (const auto operation = static_cast<Operation>(i); layout.has(operation))
        trials.push_back({row, layout, operation});
  };
#define ADD_ROW(name, Object, kind, elements, ...)                                                 \
  addRow(#name, Kind::kind, sizeof(Object), elements);
  FENCELINT_MATRIX(ADD_ROW)
#undef ADD_ROW
  return trials;
}

/// Objects that have each edge value in each element, beside other ones.
std::vector<Bits> edgeObjects(const Layout &layout) {
  const std::vector<Bits> values = edgeValues(layout);
  std::vector<Bits> objects(values.size());
  for (size_t i = 0; i < objects.size(); ++i)
    for (size_t element = 0; element < layout.elements; ++element)
      objects[i] |= values[(i + 5 * element) % values.size()] << element * layout.elementBits();
  return objects;
}

Step makeStep(Operation operation, size_t cell, Bits operand, Bits expected) {
  return {operand, expected, 0, operation, static_cast<unsigned>(cell), false};
}

void expectRight(const Backend &backend, const Trial &trial, const std::vector<Bits> &before,
                 std::vector<Step> steps) {
  const size_t size = trial.layout.size;
  std::vector<char> bytes(before.size() * size);
  ASSERT_LE(bytes.size(), maxCellBytes);
  for (size_t i = 0; i < before.size(); ++i)
    std::memcpy(&bytes[i * size], &before[i], size);

  backend.perform(trial.row, bytes, steps);

  std::vector<Bits> after(before.size());
  for (size_t i = 0; i < after.size(); ++i)
    std::memcpy(&after[i], &bytes[i * size], size);
  const std::string fault = faultIn(
      {trial.layout, trial.operation, before, after, std::move(steps)}, backend.flushesFloats);
  if (!fault.empty())
    ADD_FAILURE() << trial.row << " " << operationNames[static_cast<size_t>(trial.operation)]
                  << ": " << fault;
}

void tryEdgeValues(const Backend &backend, const Trial &trial) {
  const std::vector<Bits> objects = edgeObjects(trial.layout);
  // The cells at both ends have no step, and must keep their value.
  std::vector<Bits> cells{objects.back()};
  std::vector<Step> steps;
  for (const Bits old : objects) {
    for (const Bits other : objects) {
      // A comparison meets every pair too, such as +0 and -0, and a NaN and itself.
      const Bits operand = trial.operation == Operation::compareAndSwap ||
                                   trial.operation == Operation::compareExchange
                               ? objects[other == objects[0]]
                               : other;
      steps.push_back(makeStep(trial.operation, cells.size(), operand, other));
      cells.push_back(old);
    }
  }
  // Whole words, because the oldest targets' narrow operations touch all of theirs.
  cells.resize(cells.size() / 4 * 4 + 4, objects.back());
  expectRight(backend, trial, cells, steps);
}

/// An operation to mix in. It keeps a cell from settling, as it would under min or at a NaN.
Operation companionOf(const Trial &trial, bool coin) {
  if (trial.operation == Operation::store)
    return Operation::load;
  // ThreadSanitizer swaps 16 bytes under a lock, which a change to one element does not take.
  if (trial.layout.size == 16 && isElementWise(trial.operation))
    return coin ? Operation::min : Operation::max;
  return Operation::exchange;
}

/// Has the steps fight over `contended` cells from `first` on, of `cellCount` in all.
void tryContention(const Backend &backend, const Trial &trial, size_t cellCount, size_t first,
                   size_t contended) {
  const Layout &layout = trial.layout;
  const std::vector<Bits> objects = edgeObjects(layout);
  std::mt19937_64 random; // NOLINT(bugprone-random-generator-seed): the steps should repeat
  const auto edgeObject = [&] { return objects[random() % objects.size()]; };
  const auto anyObject = [&] {
    if (layout.kind == Kind::boolean || random() % 2)
      return edgeObject();
    const Bits high = random();
    return (high << 64 | random()) & lowBits(8 * layout.size);
  };

  std::vector<Bits> cells(cellCount);
  for (Bits &cell : cells)
    cell = edgeObject();
  std::vector<Step> steps(backend.contendingSteps);
  for (Step &step : steps) {
    const Operation operation = random() % 4 ? trial.operation : companionOf(trial, random() % 2);
    const size_t cell = first + random() % contended;
    const Bits operand = anyObject();
    step = makeStep(operation, cell, operand, edgeObject());
  }
  expectRight(backend, trial, cells, std::move(steps));
}

/// Even single bytes share their word with contended cells and with idle ones.
void tryAdjacentCells(const Backend &backend, const Trial &trial) {
  tryContention(backend, trial, 8, 1, 6);
}

} // namespace

void expectRightOnEdgeValues(const Backend &backend) {
  for (const Trial &trial : trialsFor(backend))
    tryEdgeValues(backend, trial);
}

void expectRightUnderContention(const Backend &backend) {
  for (const Trial &trial : trialsFor(backend))
    if (trial.operation != Operation::store)
      tryAdjacentCells(backend, trial);
}

void expectNoTearing(const Backend &backend) {
  for (const Trial &trial : trialsFor(backend))
    if (trial.operation == Operation::store)
      tryAdjacentCells(backend, trial);
}

void expectRightOnALone16BitCell(const Backend &backend) {
  for (const Trial &trial : trialsFor(backend))
    if (trial.layout.size == 2)
      tryContention(backend, trial, 1, 0, 1);
}

} // namespace fencelint::integration
