// Runs the tightening checks over a unit.

#pragma once

#include "checks/analysis/AnalysisContext.h"
#include "checks/edit/UnitSyntax.h"
#include "checks/unseen/UnseenCode.h"

namespace fencelint::tighten {

/// Every fence and atomic gets a finding or a remark, so that one view of it can overrule another.
std::vector<Finding> findTightenings(EventGraph &graph, const std::set<unsigned> &faultyEntries,
                                     const edit::UnitSyntax &unit, unseen::UnseenCode &unseenCode);

} // namespace fencelint::tighten
