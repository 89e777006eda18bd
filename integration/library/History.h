// Decides whether steps that ran concurrently could have run one after another.
#pragma once

#include "Matrix.h"

#include <string>
#include <vector>

namespace fencelint::integration {

struct History {
  Layout layout;
  /// The operation under test. The steps may have others among them.
  Operation operation;
  std::vector<Bits> before, after;
  std::vector<Step> steps;
};

/// Describes the first thing that no sequential run explains. Empty if there is none.
std::string faultIn(const History &history, bool flushFloats);

} // namespace fencelint::integration
