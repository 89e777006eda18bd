// Assertions that do not depend on NDEBUG, which has to match the build of LLVM.

#pragma once

#include "llvm/Support/ErrorHandling.h"

namespace fencelint::inline core {

#ifdef FENCELINT_ASSERTIONS
inline constexpr bool assertionsAreOn = true;
#else
inline constexpr bool assertionsAreOn = false;
#endif

} // namespace fencelint::inline core

#define FENCELINT_ASSERT(condition, invariant)                                                     \
  (!::fencelint::assertionsAreOn || (condition)                                                    \
       ? void()                                                                                    \
       : ::llvm::reportFatalInternalError("fencelint: broken invariant: " invariant))
