// The work that one worker process is given.

#pragma once

#include "checks/core/KernelAnalysis.h"
#include "rewriter/parse/LeadingIncludes.h"
#include "rewriter/parse/Serialization.h"

#include <sys/types.h>

namespace fencelint {

/// Passes that differ only in their file, and so run in one tree of worker processes.
struct Batch {
  struct Member {
    unsigned index; ///< How messages name the pass.
    const Pass *pass;
    LeadingIncludes includes;
  };

  std::vector<Member> members; ///< Sorted by their includes.
  /// Take no short cut that could cause an error or move one.
  bool exact = false;
  unsigned secondsLimit = 0;
  std::vector<std::string> systemFolders; ///< Real paths. Any other file is the project's.
  KernelAnalysis kernels;
  const Overlay *overlay;
};

/// Runs a batch in this process and in children of it, writing `WorkerMessage`s to `pipe`.
[[noreturn]] void runBatch(const Batch &batch, int pipe);

/// Forks a worker that dies with its parent. Returns as `fork` does.
pid_t forkWorker();

/// Waits for a worker; says how it ended, unless that was by its own choice.
std::optional<WorkerMessage::Kind> awaitWorker(pid_t worker);

} // namespace fencelint
