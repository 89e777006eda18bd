// Looks for values that make a formula hold: by trial, and with Z3.

#pragma once

#include "checks/analysis/ThreadPair.h"

namespace fencelint::analysis {

/// Tries small values, the same ones in every run. Most conflicts show at once.
std::optional<Conflict> guess(const Formula &formula, const Terms &terms, unsigned guesses);

/// Products and quotients of two variables.
unsigned countProducts(const Formula &formula, const Terms &terms);

/// Takes what it uses from `work`, which is in Z3's own units and not zero.
Conflict solve(const Formula &formula, const Terms &terms, unsigned &work);

} // namespace fencelint::analysis
