// Replaces integer atomics on a float's bits by the library's minimum or maximum of the float.

#pragma once

#include "checks/rules/ordering/Repairs.h"

namespace fencelint::ordering {

/// If the fault has a partner, the two calls and the branch between them become one call.
bool useFloatExtremum(Repairs &repairs, const Fault &fault);

} // namespace fencelint::ordering
