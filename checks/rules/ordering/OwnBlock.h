// Whether a chain of signals also orders two threads of one block.

#pragma once

#include "checks/rules/ordering/Parties.h"

namespace fencelint::ordering {

/// The two ends of a chain.
struct Way {
  EventId before;
  EventId write;
  EventId read;
  EventId after;
  Party party; ///< The most threads that go by one signal, at either end.
  bool isLock;

  auto operator<=>(const Way &) const = default;
};

/// Whether no later round writes the data again, and no earlier signal lets the reader through.
bool isTakenOnce(Search &search, const Way &way);

/// Whether a block whose own threads meet in the data both writes the word and reads it. Mostly it
/// waits for another block's, or not at all.
bool servesOwnBlock(analysis::AnalysisContext &context, const Way &way);

} // namespace fencelint::ordering
