// Whether a signal speaks for threads that no fence of a repair would order with it.

#pragma once

#include "checks/rules/ordering/Search.h"

namespace fencelint::ordering {

/// Whether a thread may run `payload` and not `signal`, with no barrier that surely joins it to one
/// that does.
bool lacksSureBarrier(analysis::AnalysisContext &context, EventId payload, EventId signal,
                      handoff::Side side);

/// Whether some way between the two passes no barrier for the whole block. Events in two arms of a
/// branch have no way between them, and so no such barrier.
bool avoidsBlockBarrier(analysis::AnalysisContext &context, EventId payload, EventId signal,
                        handoff::Side side);

/// One side of a hand-off.
struct End {
  EventId payload;
  EventId signal;
  bool isJoined; ///< By a barrier for the whole block, once repaired.
};

/// Whether threads have words of their own, and one may come to data that another's word announces.
bool mayGoByOtherWord(Search &search, const End &writer, const End &reader);

/// Whether a condition that cannot be evaluated may pick leaders, with no barrier for the whole
/// block to join the rest to them.
bool mayHaveUnknownLeader(analysis::AnalysisContext &context, EventId payload, EventId signal,
                          handoff::Side side);

/// Whether several threads, each with data of its own, may write a signal so that the first to do
/// so lets the reader through to `after`.
bool mayOpenForOthers(Search &search, EventId before, EventId write, const handoff::Signal &read,
                      const handoff::Gate &gate, EventId after);

} // namespace fencelint::ordering
