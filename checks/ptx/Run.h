// Combines one trace of each thread, and works out the relations that need no choice.

#pragma once

#include "checks/ptx/Trace.h"

#include "llvm/ADT/ArrayRef.h"

namespace fencelint::ptx {

/// One trace of each thread, and all that follows from them before any read has a source. Events
/// count through all threads. A location's first value is no event.
struct Run {
  struct Event {
    unsigned thread;
    unsigned threadStart; ///< The thread's first event, from which its trace counts.
    const TraceEvent *traced;
    const Instruction *instruction;
  };

  /// The traces have at most `maxEvents` events together.
  Run(const Program &program, llvm::ArrayRef<const Trace *> traces);

  const Program &program;
  llvm::ArrayRef<const Trace *> traces;
  llvm::SmallVector<unsigned> threadStarts;
  llvm::SmallVector<Event, maxEvents> events;

  EventSet all = 0;
  EventSet reads = 0;
  EventSet writes = 0;
  EventSet updates = 0; ///< The writes of read-modify-writes.
  EventSet scFences = 0;
  EventSet barriers = 0;
  llvm::SmallVector<EventSet> writesTo; ///< By location.

  Relation programOrder{};
  Relation sameLocation{};
  Relation morallyStrong{};
  Relation releasedBy{}; ///< From a write to the starts of the release patterns that end in it.
  Relation acquiredBy{}; ///< From a read to the ends of the acquire patterns that start with it.
};

} // namespace fencelint::ptx
