// An ordering fault, in terms of events.

#pragma once

#include "checks/analysis/AnalysisContext.h"

#include "llvm/ADT/DenseSet.h"

namespace fencelint::ordering {

/// An access that is not ordered with a signal, and what it lacks.
struct UnorderedAccess {
  EventId event;
  bool lacksFence;
  bool lacksBarrier;
  bool formalOnly;
};

struct Fault {
  enum class Kind {
    MissingRelease,
    MissingAcquire,
    ReadOnlyPayload, ///< Read in a way that no acquire refreshes.
    NarrowFence,
    NarrowAtomic,
    PlainPoll,
    PlainSignal,
    PlainRead,
    FloatRetry,
    WrongRetry,
  };

  Kind kind;
  EventId event;                           ///< The signal, or the access at fault.
  ThreadScope scope = ThreadScope::Device; ///< What a repair needs.
  bool formalOnly = false;                 ///< A race in the model that hardware does not show.

  /// The hand-off: the payload on each side, and the signal's other end.
  std::optional<EventId> before;
  std::optional<EventId> after;
  std::optional<EventId> partner;

  std::optional<EventId> unfenced; ///< The nearest access that lacks a fence.
  std::optional<EventId> unjoined; ///< The nearest that lacks a barrier, and of which kind.
  ThreadScope barrier = ThreadScope::Block;
  std::vector<EventId> narrowFences;
  int waitLoop = -1;
  const Comparison *comparison = nullptr;
  std::vector<UnorderedAccess> unordered;
};

struct Diagnosis {
  std::vector<Fault> faults;
  std::vector<const clang::FunctionDecl *> abandoned;
  /// The guards that all threads of a block pass together, so that a barrier may stand under them.
  llvm::DenseSet<TermId> uniformGuards;
};

Diagnosis diagnose(analysis::AnalysisContext &context);

} // namespace fencelint::ordering
