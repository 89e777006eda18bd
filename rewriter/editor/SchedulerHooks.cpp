// How soon an edit is answered.

#include "rewriter/editor/Symbols.h"

#include <chrono>

namespace fencelint {

using namespace std::chrono_literals;

/// The first members of clangd's TUScheduler::Options.
struct SchedulerOptions {
  unsigned threads;
  bool preamblesInMemory;
  std::chrono::steady_clock::duration shortestPause;
  std::chrono::steady_clock::duration longestPause;
};

using MakeScheduler = void(void *scheduler, const void *database, SchedulerOptions &,
                           void *callbacks);

namespace original {
MakeScheduler makeScheduler FENCELINT_ORIGINAL(MAKE_SCHEDULER);
} // namespace original

namespace hook {
MakeScheduler makeScheduler FENCELINT_HOOK(MAKE_SCHEDULER);
} // namespace hook

/// Before a parse clangd waits for more typing, as long as a parse takes, which doubles the delay.
/// No option changes that. A symbol does not encode a layout, so the known defaults vouch for it.
void hook::makeScheduler(void *scheduler, const void *database, SchedulerOptions &options,
                         void *callbacks) {
  if (options.shortestPause == 50ms && options.longestPause == 500ms)
    options.longestPause = options.shortestPause;
  original::makeScheduler(scheduler, database, options, callbacks);
}

} // namespace fencelint
