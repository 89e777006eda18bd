#pragma once

#include "checks/model/Program.h"
#include "checks/proof/Reduction.h"

namespace fencelint {

struct Action {
  Event event;
  std::optional<EventId> origin; ///< Nothing if the user's code does not have it.
};

/// What matters to the model of one side of a route. Its ends are the payload and the signal.
struct Strand {
  std::vector<Action> actions;
  /// If its ends are run by two threads: the least barrier that joins them.
  std::optional<ThreadScope> apart;
};

struct Sketch {
  Strand writer;
  Strand reader;
  ThreadScope span;
};

/// A strand without and with an amendment. The two match action for action: a `Join` holds the
/// place of what one of them lacks.
struct Versions {
  Strand original;
  Strand amended;
};

Versions unfold(Model &model, llvm::ArrayRef<EventId> path, EventId signal,
                const Amendment &amendment);

bool isSameWord(Model &model, const Event &a, const Event &b);

/// A sketch as a program. Actions are numbered through the writer's and on through the reader's.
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
Reduced reduce(Model &model, const Sketch &sketch);

} // namespace fencelint
