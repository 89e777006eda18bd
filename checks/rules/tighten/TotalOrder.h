// Finds where a program can tell the total order of its seq_cst fences.

#pragma once

#include "checks/rules/tighten/Protocols.h"

namespace fencelint::tighten {

/// A way in which accesses to a word can force one seq_cst point before another, although the first
/// does not release to the second. Where there is none, acq_rel gives all that seq_cst does.
struct Reliance {
  KeepReason reason;
  EventId access;
  std::set<EventId> points; ///< Those at either end.
};

std::vector<Reliance> findReliances(const Group &group, Words &words, Frontiers &frontiers,
                                    Protocols &protocols);

/// A kernel's end is a barrier too, so any fence may be the one for a signal that has none beside
/// it.
std::optional<Reliance> findRelianceOnStreams(Words &words, Frontiers &frontiers,
                                              Protocols &protocols);

/// Whether the writers and the readers of a word, with their releases and acquires, are in sight.
bool isHandOff(const Word &word, Words &words, Frontiers &frontiers, Protocols &protocols);

} // namespace fencelint::tighten
