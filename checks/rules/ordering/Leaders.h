// Whether a signal speaks for threads that no fence of a repair would order with it.

#pragma once

#include "checks/rules/ordering/Search.h"

namespace fencelint::ordering {

/// Whether some thread that runs `payload` passes no barrier that surely joins it to a leader.
bool lacksSureBarrier(analysis::AnalysisContext &context, EventId payload, EventId signal,
                      handoff::Side side);

/// Whether a condition that cannot be evaluated may pick leaders, with no barrier for the whole
/// block to join the rest to them.
bool mayHaveUnknownLeader(analysis::AnalysisContext &context, EventId payload, EventId signal,
                          handoff::Side side);

/// Whether several threads, each with data of its own, may write a signal so that the first to do
/// so lets the reader through to `after`.
bool mayOpenForOthers(Search &search, EventId before, EventId write, const handoff::Signal &read,
                      const handoff::Gate &gate, EventId after);

} // namespace fencelint::ordering
