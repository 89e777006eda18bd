// How far kernels are analysed, which depends on the checks that are on.

#pragma once

#include "checks/core/CheckTable.h"

#include "llvm/ADT/STLExtras.h"

namespace fencelint::inline core {

/// Each includes those before it: nothing may be tightened beside an ordering fault.
enum class KernelAnalysis : unsigned {
  None,
  Ordering,
  Tightening,
  WholeProgram, ///< Tightening, on the word that no caller is outside the units of this run.
  EventDump,
};

/// In place of a check's name, on the remarks whose `trace` is a dump of events.
inline constexpr llvm::StringLiteral eventDumpRemark = "events";

/// The least that serves the checks that are on.
inline KernelAnalysis analysisFor(llvm::function_ref<bool(llvm::StringRef check)> isOn) {
  if (llvm::any_of(tighteningChecks, isOn))
    return KernelAnalysis::Tightening;
  return llvm::any_of(orderingChecks, isOn) || isOn(notAnalysedCheck) ? KernelAnalysis::Ordering
                                                                      : KernelAnalysis::None;
}

} // namespace fencelint::inline core
