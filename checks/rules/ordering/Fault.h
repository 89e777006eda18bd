// An ordering fault in terms of events, and what a check says about each kind of fault.

#pragma once

#include "checks/handoff/Paths.h"

namespace fencelint::ordering {

struct Fault;
class Repairs;

struct Wording {
  std::string message;
  std::string advice;
};

/// A check has one of these for each fault that it finds.
struct FaultKind {
  /// How the memory model is shown the fault and its repair.
  enum class Proof {
    None,
    Race,       ///< The access against another thread's, at the same word.
    HandOff,    ///< Both sides of the hand-off, from payload to payload.
    CachedLoad, ///< A faultless hand-off around the load.
  };

  llvm::StringLiteral check;
  Proof proof;
  Wording (*word)(const Fault &fault, const Event &event);
  /// Adds its edits to `repairs`, and says whether it could. Null if there is no safe edit.
  bool (*mend)(Repairs &repairs, const Fault &fault);
};

/// An access that is not ordered with a signal, and what it lacks.
struct UnorderedAccess {
  EventId event;
  bool lacksFence;
  bool lacksBarrier;
  bool formalOnly;
};

struct Fault {
  const FaultKind *kind;
  EventId event;                           ///< The signal, or the access at fault.
  ThreadScope scope = ThreadScope::Device; ///< What a repair needs.
  bool formalOnly = false;                 ///< A race in the model that hardware does not show.

  /// The hand-off: the payload on each side, and the signal's other end.
  std::optional<EventId> before;
  std::optional<EventId> after;
  std::optional<EventId> partner;
  handoff::Side side = handoff::Side::Acquire; ///< Where the fault lies.
  /// The query's answer that the fault rests on.
  std::optional<analysis::Conflict> conflict;
  std::optional<EventId> hiddenBy; ///< Unknown code or a barrier that may supply what is missing.

  std::optional<EventId> unfenced; ///< The nearest access that lacks a fence.
  std::optional<EventId> unjoined; ///< The nearest that lacks a barrier, and of which kind.
  ThreadScope barrier = ThreadScope::Block;
  std::vector<EventId> narrowFences;
  int waitLoop = -1;
  const Comparison *comparison = nullptr;
  std::optional<EventId> alternative; ///< The atomic that a branch picks in place of `event`.
  std::vector<UnorderedAccess> unordered;

  /// Such a fault gets no warning. Its kernel is reported as not analysed.
  bool isInDoubt() const {
    return hiddenBy || (conflict && conflict->doubt == analysis::Conflict::Doubt::Limit);
  }
  bool isOfHandOff() const { return kind->proof >= FaultKind::Proof::HandOff; }
};

struct Diagnosis {
  std::vector<Fault> faults;
  std::vector<Fault> doubts;
  std::vector<unsigned> abandoned; ///< The entry points whose budget ran out.
};

} // namespace fencelint::ordering
