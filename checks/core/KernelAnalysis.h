// How far kernels are analysed, which depends on the checks that are on.

#pragma once

#include "checks/core/CheckNames.h"

#include "llvm/ADT/STLExtras.h"

namespace fencelint::inline core {

/// Each includes those before it: nothing may be tightened beside an ordering fault.
enum class KernelAnalysis : unsigned { None, Ordering, Tightening };

/// The least that serves the checks that are on.
inline KernelAnalysis analysisFor(llvm::function_ref<bool(llvm::StringRef check)> isOn) {
  if (llvm::any_of(tighteningChecks, isOn))
    return KernelAnalysis::Tightening;
  return llvm::any_of(orderingChecks, isOn) || isOn(notAnalysedCheck) ? KernelAnalysis::Ordering
                                                                      : KernelAnalysis::None;
}

} // namespace fencelint::inline core
