// The least order and scope that a fence or an atomic needs, or the reason to keep it as it is.

#pragma once

#include "checks/core/MemoryOrder.h"
#include "checks/ir/EventGraph.h"

#include "llvm/ADT/DenseSet.h"

namespace fencelint::tighten {

enum class KeepReason {
  None,
  TooLarge,
  Faulty,
  NotRun,
  UnseenCaller,
  UnseenCode,
  Conditional,
  WideScope,
  MissedWrite,
  Overwritten,
  Unpaired,
  SequenceLock,
  UnseenPartner,
  NoPurpose,
  NotEditable,
};

/// The least that one copy of a fence or of an atomic needs.
struct RequiredOrdering {
  KeepReason keepReason = KeepReason::None;
  std::optional<EventId> evidence; ///< The access that the reason speaks of.

  bool acquires = false;
  bool releases = false;
  ThreadScope scope = ThreadScope::System;
  /// For a fence: the atomic beside it that could take its order.
  std::optional<EventId> foldsInto;
  /// For a read-modify-write: a store or a load would do.
  bool isOneWay = false;

  MemoryOrder order() const { return orderThat(acquires, releases); }
};

/// What the source says about an entry point, beyond its events.
struct EntryFacts {
  /// Why nothing in it may change, and nothing that it shares a word with.
  KeepReason keepReason = KeepReason::None;
  bool isDead = false;              ///< A function that nothing can call.
  bool hasFixedNumbers = true;      ///< Every build has the same constants.
  bool hasFixedComputations = true; ///< Every build writes the same data.
};

struct SourceFacts {
  std::vector<EntryFacts> entries;
  /// The read-modify-writes that are statements of their own, so that nothing sees their result.
  llvm::DenseSet<EventId> discarded;
  llvm::DenseSet<int64_t> symbolsUsedOutOfSight;
  bool mayShareMemory = false; ///< With the host or another GPU.
};

} // namespace fencelint::tighten
