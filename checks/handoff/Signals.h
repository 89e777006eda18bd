// Finds the reads that a thread waits on or branches on, and the accesses that depend on them.

#pragma once

#include "checks/analysis/AnalysisContext.h"

namespace fencelint::handoff {

/// A read whose value decides whether later accesses happen, or picks what they touch.
struct Signal {
  EventId read;
  int waitLoop = -1;                  ///< The loop that reads the same word until it changes.
  llvm::SmallVector<TermId, 2> exits; ///< The conditions under which the read ends that loop.
  /// For a first look that can save a wait on the same word: that wait, and when it is skipped.
  EventId skippedWait = 0;
  TermId skipsIf = 0;

  bool waits() const { return waitLoop >= 0; }
};

/// How an event depends on a signal.
struct Gate {
  enum class Kind { None, Wait, Branch, Address };

  Kind kind = Kind::None;
  TermId condition = 0;

  explicit operator bool() const { return kind != Kind::None; }
};

/// What to make of a write whose effect on a gate cannot be worked out.
enum class Doubt {
  GoesByIdiom, ///< A zero resets, a retried update takes a lock, and a count starts from zero.
  Opens,
};

class Signals {
public:
  explicit Signals(analysis::AnalysisContext &context);

  const std::map<EventId, Signal> &all() const { return signals; }
  auto in(EventRange events) const {
    return llvm::make_second_range(
        llvm::make_range(signals.lower_bound(events.first), signals.lower_bound(events.last)));
  }
  const Signal *find(EventId read) const;
  /// Whether some signal, in any entry point, may read the word of an access.
  bool isOnSignalsWord(EventId access) const;

  Gate gate(const Signal &signal, EventId event);
  /// Whether the value that a write leaves can be the one that opens a gate.
  bool opens(EventId write, const Signal &signal, const Gate &gate,
             Doubt doubt = Doubt::GoesByIdiom);
  /// Whether it can open any gate that the signal keeps on an access.
  bool opensAny(EventId write, const Signal &signal, Doubt doubt = Doubt::GoesByIdiom);
  /// Whether a word that nobody has written yet lets the reader through.
  bool isOpenAtZero(const Signal &signal);
  /// Those of all its gates.
  const std::set<TermId> &conditionsOf(const Signal &signal);
  /// Whether a larger value of a read can help a `Less` to come out as `truth`.
  bool passesOnMore(TermId comparison, bool truth, EventId read);
  /// The gate on all that follows a wait.
  Gate gateAfter(const Signal &wait);

  /// The two reads that must agree to end a wait, as in a sequence lock.
  std::optional<EventRange> looksOf(const Signal &wait);
  /// The compare-and-swap that must confirm what a wait saw; if none, the signal's own read.
  EventId confirmationOf(const Signal &signal);

  /// Whether an event is a compare-and-swap that updates a value read from the same word.
  bool isUpdate(EventId event);

private:
  enum class Answer { Irrelevant, No, Yes };

  bool isDecidedBy(TermId condition, EventId read);
  bool isPlainPoll(EventId read, int loop, TermId comparison);
  bool onlyTouchesWord(const Loop &loop, EventId read);
  bool followsOwnStore(const Loop &loop, EventId read);
  bool sweeps(EventId read, int loop);
  bool followsExit(const Signal &wait, EventId event);

  void noteUses(EventId event);
  void findWaits(int loop);
  void findFastPaths(const Signal &wait);
  Answer allows(TermId implication, const Signal &signal,
                llvm::function_ref<bool(TermId, bool)> allowsLeaf,
                llvm::SmallDenseMap<TermId, Answer> &answers, unsigned depth);
  bool allowsComparison(TermId comparison, bool truth, EventId write, const Signal &signal,
                        Doubt doubt);

  analysis::AnalysisContext &context;
  std::map<EventId, Signal> signals;
  /// By read: the accesses whose guard or address its value flows into.
  std::map<EventId, std::vector<EventId>> dependents;
  std::map<EventId, std::set<TermId>> gateConditions;
};

} // namespace fencelint::handoff
