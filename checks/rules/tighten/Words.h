// Sorts a unit's strong accesses by the word that they are to, and its kernels by the words that
// they share.

#pragma once

#include "checks/analysis/AnalysisContext.h"
#include "checks/rules/tighten/RequiredOrdering.h"

#include <deque>

namespace fencelint::tighten {

/// A fence, or an access with an order of its own.
inline bool isOrderingPoint(const Event &event) { return event.acquires || event.releases; }

/// A flag, a lock, a counter or an array of them, with every strong access that may be to it.
struct Word {
  std::vector<EventId> accesses;
  unsigned group = 0;
  bool isShared = true; ///< In the block's own shared memory, on every path.
  /// The least scope of a fence that pairs with every other that may use the word.
  ThreadScope span = ThreadScope::Block;
  /// Why its accesses in sight do not tell how it is used.
  KeepReason doubt = KeepReason::None;
};

/// Entry points that share words, so that one's fences may synchronise with another's.
struct Group {
  std::vector<unsigned> entries;
  std::vector<const Word *> words;
  std::vector<EventId> points; ///< All ordering points.
};

class Words {
public:
  Words(analysis::AnalysisContext &context, const SourceFacts &facts);

  const std::deque<Word> &all() const { return words; }
  const Word &of(EventId access) const { return *byAccess.at(access); }
  llvm::ArrayRef<Group> groups() const { return groupList; }
  /// Whether an access is to the block's own shared memory, whichever path led to it.
  bool isInShared(EventId access) const;
  /// Whether an access's result flows into a condition, an address or a stored value.
  bool isUsed(EventId access) const { return used.contains(access); }
  /// Whether anything at all may see it.
  bool isObserved(EventId access) const {
    return context[access].reads && !facts.discarded.contains(access);
  }

  analysis::AnalysisContext &context;
  const SourceFacts &facts;

private:
  void sortIntoWords(llvm::ArrayRef<EventId> accesses);
  void sortIntoGroups();
  KeepReason doubtAbout(EventId access, const Word &word);
  void noteSequenceLocks(TermId condition);

  std::deque<Word> words;
  std::vector<Group> groupList;
  llvm::DenseMap<EventId, Word *> byAccess;
  llvm::DenseSet<EventId> used;
};

} // namespace fencelint::tighten
