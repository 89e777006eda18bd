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
  handoff::Side side;
  bool isJoined;   ///< By a barrier for the whole block, once repaired.
  TermId gate = 0; ///< For a reader: what lets it through to the payload.
};

/// Whether threads have words of their own, and one may come to data that another's word announces.
bool mayGoByOtherWord(Search &search, const End &writer, const End &reader);

/// Whether a condition that cannot be evaluated may pick leaders, with no barrier for the whole
/// block to join the rest to them.
bool mayHaveUnknownLeader(Search &search, EventId payload, EventId signal, handoff::Side side);

/// Whether several threads, each with data of its own, may write a signal so that some of them are
/// enough to let the reader through.
bool mayOpenForOthers(Search &search, const End &writer, const End &reader);

/// Whether a thread may run a signal to no effect, and so count on another's: it adds nothing, or
/// it goes on whatever it read, or because a shuffle or a vote told it of another's read.
bool mayRunIdly(Search &search, const End &end);

/// Whether the data may be that of a block which takes no part in any signal on that side.
bool mayLeaveBlockOut(Search &search, const End &writer, const End &reader);

} // namespace fencelint::ordering
