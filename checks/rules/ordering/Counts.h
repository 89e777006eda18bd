// Compares what a reader asks of a counter with the arrivals that there are.

#pragma once

#include "checks/rules/ordering/Parties.h"

namespace fencelint::ordering {

/// Whether the hearer goes on only once every writer has arrived: all of a block's, and all blocks'
/// if nothing tells those apart.
bool isCountedInFull(Search &search, const Passage &passage);

/// Whether one step of a counter from zero lets a reader through.
bool opensAtFirstArrival(analysis::AnalysisContext &context, const Event &write, const End &reader);

} // namespace fencelint::ordering
