// Runs the tightening checks over a unit.

#pragma once

#include "checks/analysis/AnalysisContext.h"
#include "checks/edit/UnitSyntax.h"

namespace fencelint::tighten {

/// Nothing is tightened in `faultyEntries`. A fence or an atomic that is to stay has a remark
/// instead of a finding, perhaps with no message. That overrules what any other view of the text
/// asks for.
std::vector<Finding> findTightenings(analysis::AnalysisContext &context,
                                     std::set<unsigned> faultyEntries,
                                     const edit::UnitSyntax &unit);

} // namespace fencelint::tighten
