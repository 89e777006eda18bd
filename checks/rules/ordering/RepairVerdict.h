// Whether a repair is proved, or why it is not offered.

#pragma once

namespace fencelint::ordering {

enum class RepairVerdict {
  Proven,   ///< The bad outcome is reachable without it, and not with it.
  StillBad, ///< It is reachable even with it.
  NeverBad, ///< None was found without it.
  TooLarge,
  OtherRole,       ///< No path joins some of its data to its signal, so the model cannot check it.
  MayHang,         ///< The barrier that it needs could stop a thread that another waits for.
  OwnObject,       ///< Another caller may pass its helper local memory, which has no atomics.
  UnknownPeer,     ///< Nothing shows the scope that it needs.
  UnseenHost,      ///< The host may use the word out of sight, or give it to another GPU.
  GuessedOrdering, ///< It would count on a scope or an order that the checks only take to be
                   ///< enough.
  MixedSizes,      ///< A word is written and read at different sizes.
  NeedsTotalOrder, ///< Its protocol may rest on the order of a write and a later load.
  SequenceLock,    ///< Its protocol also lacks a fence within the two looks at its counter.
  OtherRace,       ///< An access with no warning would still race on one of its words.
  StrayAccess,     ///< Another block may touch its data, and no signal orders that.
  OtherName,       ///< Its word may have a user under another name.
  StaleLoad,       ///< The compiler may cache a load of its data, or move it past a fence.
  ThreadLeftOut,   ///< Some thread with data is not proved to be ordered with the signal.
  Partial,         ///< Another part of the hand-off, or of its chain, has no repair.
};

} // namespace fencelint::ordering
