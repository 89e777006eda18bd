#include "rewriter/support/Interrupts.h"

#include <atomic>
#include <csignal>
#include <initializer_list>

namespace fencelint {
namespace {

std::atomic<int> delays = 0;
std::atomic<int> pending = 0;

/// By the signal itself, so that a shell sees why.
void endProgram(int number) {
  std::signal(number, SIG_DFL);
  std::raise(number);
}

void onInterrupt(int number) {
  pending = number;
  if (delays == 0)
    endProgram(number);
}

} // namespace

void catchInterrupts() {
  for (int number : {SIGINT, SIGTERM, SIGHUP, SIGQUIT}) {
    struct sigaction action{};
    if (sigaction(number, nullptr, &action) != 0 || action.sa_handler == SIG_IGN)
      continue;
    action.sa_handler = onInterrupt;
    action.sa_flags = SA_RESTART;
    sigaction(number, &action, nullptr);
  }
}

int pendingInterrupt() { return pending; }

InterruptDelay::InterruptDelay() { ++delays; }

InterruptDelay::~InterruptDelay() {
  if (--delays == 0 && pending != 0)
    endProgram(pending);
}

} // namespace fencelint
