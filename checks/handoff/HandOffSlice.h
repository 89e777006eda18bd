// The few events of a hand-off that matter to the memory model, and the program that they make.

#pragma once

#include "checks/handoff/Routes.h"
#include "checks/ptx/Program.h"

namespace fencelint::handoff {

struct Action {
  Event event;
  std::optional<EventId> origin; ///< Nothing if the user's code does not have it.
};

/// What matters to the model of one side of a route. Its ends are the payload and the signal.
struct ThreadSlice {
  std::vector<Action> actions;
  /// If its ends are run by two threads: the least barrier that joins them.
  std::optional<ThreadScope> apart;
};

struct HandOffSlice {
  ThreadSlice writer;
  ThreadSlice reader;
  ThreadScope span;
};

/// A side without and with an edit. The two match action for action: a `Join` holds the
/// place of what one of them lacks.
struct Versions {
  ThreadSlice original;
  ThreadSlice amended;
};

Versions unfold(analysis::AnalysisContext &context, llvm::ArrayRef<EventId> path, EventId signal,
                const GraphEdit &graphEdit);

bool isSameWord(analysis::AnalysisContext &context, const Event &a, const Event &b);

/// A slice as a program. Actions are numbered through the writer's and on through the reader's.
struct Reduced {
  struct Register {
    unsigned thread;
    unsigned index;
  };

  static constexpr unsigned payloadLocation = 1;
  /// Every write has a value of its own, and memory starts at zero.
  static int64_t valueOf(unsigned action) { return action + 1; }

  ptx::Program program;
  std::map<unsigned, Register> results; ///< By the action that reads.
  /// By thread and instruction; nothing for a barrier that is the other side's.
  std::vector<std::vector<std::optional<unsigned>>> actions;
};

/// If a side has one action only, the payload is the signal's own word.
Reduced reduce(analysis::AnalysisContext &context, const HandOffSlice &slice);

} // namespace fencelint::handoff
