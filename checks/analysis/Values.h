// What a term depends on: thread and block indices, loops, and reads of memory.

#pragma once

#include "checks/ir/EventGraph.h"

#include "llvm/ADT/STLFunctionalExtras.h"

#include <map>

namespace fencelint::analysis {

/// What a term's value depends on.
enum Trait : unsigned {
  ByThreadIndex = 1,
  ByBlockX = 2,
  ByBlockY = 4,
  ByBlockZ = 8,
  ByBlock = ByBlockX | ByBlockY | ByBlockZ,
  Divergent = 16, ///< Threads of one block may disagree on it.
  ByMemory = 32,
  ByIteration = 64,
};

/// Where values come from.
class Values {
public:
  explicit Values(EventGraph &graph);

  unsigned traits(TermId term);
  bool has(TermId term, unsigned trait) { return (traits(term) & trait) != 0; }

  /// The access that a `Read` term stands for; null for any other term.
  const Event *accessOf(TermId term) const;
  /// If a term is a plain read of a shared variable that few places write: those writes.
  llvm::ArrayRef<EventId> sharedWrites(TermId term) const;

  /// The reads whose results flow into a term, through shared variables too. Sorted.
  llvm::ArrayRef<EventId> sources(TermId term);
  bool flowsFrom(TermId term, EventId read) { return llvm::binary_search(sources(term), read); }

  bool mentions(TermId term, TermId part) const;
  /// Whether a term can differ between a loop's iterations. Reads that `isSteady` accepts count as
  /// unchanging if their addresses are.
  bool variesIn(TermId term, int loop, llvm::function_ref<bool(EventId)> isSteady) const;
  bool variesIn(TermId term, int loop) const;

private:
  /// Visits each part of a term once; `visit` says whether to look inside.
  void walk(TermId term,
            llvm::function_ref<bool(TermId, llvm::SmallVectorImpl<TermId> &)> visit) const;
  unsigned computeTraits(TermId term) const;
  TermId sharedVariable(TermId address);

  EventGraph &graph;
  std::vector<unsigned> known;
  llvm::DenseMap<EventId, llvm::SmallVector<EventId, 2>> writesSeenBy;
  std::map<TermId, llvm::SmallVector<EventId, 2>> knownSources;
};

} // namespace fencelint::analysis
