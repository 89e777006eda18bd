// What each operation does when it runs alone. Works on bits, and shares no code with the library
// or with CUDA's arithmetic.
#pragma once

#include "Matrix.h"

#include <vector>

namespace fencelint::integration {

inline Bits lowBits(unsigned count) { return count == 128 ? ~Bits{0} : (Bits{1} << count) - 1; }

/// What `step` leaves in an element that held `step.old`. The step's values are one element's.
/// With `flushFloats`, a sum of 32-bit floats treats subnormals as zeros.
Bits resultOf(const Layout &layout, const Step &step, bool flushFloats);

bool isNan(const Layout &layout, Bits element);

/// The element values at which operations tend to go wrong.
std::vector<Bits> edgeValues(const Layout &layout);

} // namespace fencelint::integration
