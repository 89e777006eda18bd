// Proves that a reader waits for the very thread, or group of threads, whose data it touches.

#pragma once

#include "checks/rules/ordering/Parties.h"

namespace fencelint::ordering {

/// The way from one thread's data to another's.
struct Passage {
  End writer;
  /// The read of the writer's word. It is the reader's, unless other threads pass the news on.
  End hearer;
  End reader;
  llvm::ArrayRef<EventId> writes; ///< All that can let the hearer through.
};

/// A block's threads may signal one by one, with no barrier to make them one party. The first of
/// them must then not let a reader through to the others' data. That holds in a few shapes, and any
/// other counts as a missing barrier.
bool hearsFromEachParty(Search &search, Parties &parties, const Passage &passage);

/// Whether a block's parties may each mean another word by a signal.
bool hasOwnWord(Search &search, Parties &parties, const End &end);

/// Whether one step of a counter from zero lets a reader through.
bool opensAtFirstArrival(analysis::AnalysisContext &context, const Event &write, const End &reader);

/// How far an update moves a counter, if it is by a constant.
std::optional<int64_t> stepOf(const Event &update, const Terms &terms);

} // namespace fencelint::ordering
