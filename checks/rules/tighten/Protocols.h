// Recognises the locks, flags and counters at which a missed or overwritten value tells nothing.

#pragma once

#include "checks/handoff/Signals.h"
#include "checks/rules/tighten/Frontiers.h"

namespace fencelint::tighten {

/// docs/tightening.md has the argument for each.
class Protocols {
public:
  Protocols(Words &words, Frontiers &frontiers)
      : signals(words.context), words(words), frontiers(frontiers), context(words.context) {}

  /// Whether a read can return a value that a concurrent write replaces, and the program can tell.
  bool mayMissWrite(EventId read);
  /// A store that can replace a concurrent write without reading it, where the program can tell.
  std::optional<EventId> blindStoreTo(const Word &word);

  /// An exchange that frees a lock or sets a flag, and so needs no acquire.
  bool actsAsStore(EventId access);
  /// An update that changes nothing and looks at a flag, and so needs no release.
  bool actsAsLoad(EventId access);
  /// Whether each write of a flag releases, and nobody goes on after a look that has missed it.
  bool isOnlyWaitedFor(const Word &word);
  bool holdsAsLock(const Word &word) { return roleOf(word) == Role::Lock; }
  bool isWait(EventId access) const {
    return signals.find(access) && signals.find(access)->waits();
  }

  handoff::Signals signals;

private:
  enum class Role { Other, Flag, Lock };

  Role roleOf(const Word &word);
  bool isFlag(const Word &word);
  bool isFencedFromReads(EventId write);
  bool releasesByItself(EventId write);
  bool waitsForFlag(EventId read);
  bool isLock(const Word &word);
  bool holdsLock(EventId unlock, llvm::ArrayRef<EventId> attempts);
  bool isRetried(EventId attempt);
  bool waitsForArrivals(EventId read);

  std::vector<EventId> writesOf(const Word &word) const;

  Words &words;
  Frontiers &frontiers;
  analysis::AnalysisContext &context;
  std::map<const Word *, Role> roles;
};

} // namespace fencelint::tighten
