// Proves that a reader waits for the very thread, or group of threads, whose data it touches.

#pragma once

#include "checks/rules/ordering/Parties.h"

namespace fencelint::ordering {

/// A block's threads may signal one by one, with no barrier to make them one party. The first of
/// them must then not let a reader through to the others' data. That holds in a few shapes, and any
/// other counts as a missing barrier. Both ends must have a party.
bool hearsFromEachParty(Search &search, Parties &parties, const Passage &passage);

/// Whether the writer holds a word that lets in one party at a time, and the hearer takes it.
bool isLock(Search &search, Parties &parties, const Passage &passage);

/// Whether a block's parties may each mean another word by a signal.
bool hasOwnWord(Search &search, Parties &parties, const End &end);

} // namespace fencelint::ordering
