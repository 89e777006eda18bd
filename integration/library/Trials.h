// Puts the matrix's rows through a back end, and fails the running test where one goes wrong.
#pragma once

#include "Matrix.h"

#include <functional>
#include <string>
#include <vector>

namespace fencelint::integration {

struct Backend {
  /// Performs the steps concurrently on the cells, as the row of that name.
  std::function<void(const std::string &row, std::vector<char> &cells, std::vector<Step> &steps)>
      perform;
  bool has16ByteAccess, flushesFloats;
  unsigned contendingSteps;
};

/// Every operation on every pair of edge values. Each cell has one step, and its neighbours change
/// at the same time.
void expectRightOnEdgeValues(const Backend &backend);

/// Many steps on a few adjacent cells, for every operation but store.
void expectRightUnderContention(const Backend &backend);

/// Stores that race with each other and with loads.
void expectNoTearing(const Backend &backend);

/// Every operation of the 16-bit rows, on an array of two bytes.
void expectRightOnALone16BitCell(const Backend &backend);

} // namespace fencelint::integration
