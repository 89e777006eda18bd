// The proofs that rest on one word, whose writes have a total order of their own.

#pragma once

#include "checks/rules/tighten/TotalOrder.h"

namespace fencelint::tighten {

/// Whether the order of one word's writes can stand in for that of a group's seq_cst points: either
/// all that relies on the latter is to that word, as in a stack or a grid barrier, or every fence
/// has only that word on one side, as around a lock or a last-block ticket.
bool isOrderedByOneWord(const Group &group, llvm::ArrayRef<Reliance> reliances, Words &words,
                        Frontiers &frontiers, Protocols &protocols);

} // namespace fencelint::tighten
