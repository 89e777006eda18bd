#pragma once

#include "checks/ptx/Program.h"

namespace fencelint::test {

/// Whether some run has a data race on a plain access that comes after a wait or a test, be it
/// that of another thread before a barrier.
/// Tightening assumes that there is none.
bool racesBehindASignal(const ptx::Program &program);

} // namespace fencelint::test
