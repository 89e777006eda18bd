// Ctrl-C and its kin end the program at once, unless it has something to remove first.

#pragma once

namespace fencelint {

/// Call once, at the start of `main`. A signal that the caller ignores stays ignored.
void catchInterrupts();

/// The signal that is waiting to end the program, or 0. Long work should stop when there is one.
int pendingInterrupt();

/// An interrupt waits until the last of these objects is gone.
class InterruptDelay {
public:
  InterruptDelay();
  InterruptDelay(const InterruptDelay &) : InterruptDelay() {}
  InterruptDelay &operator=(const InterruptDelay &) = delete;
  ~InterruptDelay();
};

} // namespace fencelint
