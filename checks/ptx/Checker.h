// Enumerates the outcomes that the PTX memory model allows of a small program.

#pragma once

#include "checks/ptx/Program.h"

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

#include <set>

namespace fencelint::ptx {

struct Bounds {
  /// How often a thread may take each backward jump. A run that needs more does not count.
  unsigned retries = 1;
  /// The search's size, at which it gives up. It counts choices, so every machine stops alike.
  unsigned work = 200'000;
};

// Each of these fails, and quickly, if the program is too large to enumerate, or names a register,
// location or instruction that it lacks.

/// Every outcome that the model allows.
llvm::Expected<std::set<Outcome>> allowedOutcomes(const Program &program, Bounds bounds = {});

/// An allowed execution whose outcome is wanted, if there is one. `isWanted` is also asked about
/// outcomes that then turn out to be forbidden.
llvm::Expected<std::optional<Execution>>
findExecution(const Program &program, llvm::function_ref<bool(const Outcome &)> isWanted,
              Bounds bounds = {});

} // namespace fencelint::ptx
