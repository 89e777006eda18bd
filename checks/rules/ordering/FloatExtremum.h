// Replaces integer atomics on a float's bits by the library's minimum or maximum of the float.

#pragma once

#include "checks/rules/ordering/Repairs.h"

namespace fencelint::ordering {

/// The fault's call, its partner and the branch between them become one call.
bool useFloatExtremum(Repairs &repairs, const Fault &fault);

} // namespace fencelint::ordering
