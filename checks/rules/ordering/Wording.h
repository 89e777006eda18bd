// The words that several ordering checks have in common.

#pragma once

#include "checks/rules/ordering/Fault.h"
#include "checks/rules/ordering/RepairVerdict.h"

namespace fencelint::ordering {

/// The notes that point at the other parts of a fault.
std::vector<std::pair<EventId, std::string>> evidenceFor(const Fault &fault,
                                                         const EventGraph &graph);

/// What to do about a missing release or acquire.
std::string orderingAdvice(const Fault &fault);

/// A line for `--explain`: why two accesses are taken to meet.
std::string explain(const analysis::Conflict &conflict);

/// The note on a repair that the model did not bear out.
std::string whyWithheld(RepairVerdict verdict);

/// The two threads of a fault's conflict, and the bytes that they share.
std::string witnessOf(const Fault &fault, analysis::AnalysisContext &context);

llvm::StringRef barrierName(ThreadScope scope);

} // namespace fencelint::ordering
