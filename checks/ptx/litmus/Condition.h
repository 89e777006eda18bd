// Reads the final condition of a litmus test.

#pragma once

#include "checks/ptx/litmus/Litmus.h"
#include "checks/ptx/litmus/Scanner.h"

namespace fencelint::ptx {

/// The number in `P1` or `1`.
std::optional<unsigned> threadNumber(llvm::StringRef word);

bool isAtFinalClause(const Scanner &scanner);

/// Sets the quantifier and the condition of a test that has all else.
void readFinalClause(Scanner &scanner, LitmusTest &test);

} // namespace fencelint::ptx
