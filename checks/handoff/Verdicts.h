// A cache in front of the memory model.

#pragma once

#include "checks/ptx/Program.h"

#include <set>

namespace fencelint::handoff {

// The model's answers, remembered by program, since most hand-offs reduce to the same few.

/// Nothing if the program is too large.
const std::optional<std::set<ptx::Outcome>> &outcomesOf(const ptx::Program &program);

/// An execution that ends in one of the program's outcomes.
const std::optional<ptx::Execution> &executionOf(const ptx::Program &program,
                                                 const ptx::Outcome &outcome);

} // namespace fencelint::handoff
