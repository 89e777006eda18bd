// What the analysis takes for granted about an event graph.

#pragma once

#include "checks/ir/EventGraph.h"

namespace fencelint::inline ir {

/// Does nothing unless assertions are on.
void assertInvariants(const EventGraph &graph);

} // namespace fencelint::inline ir
