// Runs the ordering checks over a unit, and turns their faults into findings.

#pragma once

#include "checks/analysis/AnalysisContext.h"
#include "checks/edit/UnitSyntax.h"
#include "checks/unseen/UnseenCode.h"

namespace fencelint::ordering {

struct OrderingFindings {
  std::vector<Finding> list; ///< A place may have several, from different kernels.
  /// The entry points that take part in a fault, reported or not, or that were given up on.
  std::set<unsigned> faultyEntries;
};

OrderingFindings findOrderingFaults(analysis::AnalysisContext &context,
                                    const edit::UnitSyntax &unit, unseen::UnseenCode &unseenCode);

} // namespace fencelint::ordering
