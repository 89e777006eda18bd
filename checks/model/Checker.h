#pragma once

#include "checks/model/Program.h"

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

#include <set>

namespace fencelint::ptx {

// Each of these fails, and quickly, if the program is too large to enumerate.

/// Every outcome that the model allows.
llvm::Expected<std::set<Outcome>> allowedOutcomes(const Program &program);

/// An allowed execution whose outcome is wanted, if there is one.
llvm::Expected<std::optional<Execution>>
findExecution(const Program &program, llvm::function_ref<bool(const Outcome &)> isWanted);

} // namespace fencelint::ptx
