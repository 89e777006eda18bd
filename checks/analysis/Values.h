// What a term depends on: thread and block indices, loops, and reads of memory.

#pragma once

#include "checks/ir/Dependence.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"

#include <map>

namespace fencelint::analysis {

/// What a term's value depends on.
enum Trait : unsigned {
  ByThreadIndex = 1,
  ByBlock = 2,
  Divergent = 4, ///< Threads of one block may disagree on it.
  ByMemory = 8,
  ByIteration = 16,
  ByStrongRead = 32,
};

/// Where values come from.
class Values {
public:
  explicit Values(EventGraph &graph);

  unsigned traits(TermId term);
  bool has(TermId term, unsigned trait) { return (traits(term) & trait) != 0; }

  /// If a term is a plain read of a shared variable that tells the block a result: its writes.
  llvm::ArrayRef<EventId> sharedWrites(TermId term) const;

  /// The reads whose results flow into a term, through shared variables too. Sorted.
  llvm::ArrayRef<EventId> sources(TermId term);
  bool flowsFrom(TermId term, EventId read) { return llvm::binary_search(sources(term), read); }

  /// Whether any event goes by what a read returns.
  bool isUsed(EventId read);

private:
  std::vector<std::pair<EventId, TermId>> sortSharedAccesses();
  bool isCell(TermId address) const;
  unsigned computeTraits(TermId term) const;
  TermId sharedVariable(TermId address);
  void settleTraits();

  EventGraph &graph;
  std::vector<unsigned> known;
  std::optional<llvm::DenseSet<EventId>> usedReads;
  std::map<std::pair<unsigned, TermId>, llvm::SmallVector<EventId, 2>> writes; ///< By variable.
  llvm::DenseMap<EventId, llvm::ArrayRef<EventId>> writesSeenBy;
  std::map<TermId, llvm::SmallVector<EventId, 2>> knownSources;
};

} // namespace fencelint::analysis
