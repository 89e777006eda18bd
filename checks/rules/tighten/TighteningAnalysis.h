// Works out how much of its order and scope each fence and atomic could do without.

#pragma once

#include "checks/analysis/AnalysisContext.h"
#include "checks/rules/tighten/RequiredOrdering.h"

namespace fencelint::tighten {

/// Has an answer for every fence and atomic of device code. Any subset of the changes that these
/// allow is as sound as all of them.
std::map<EventId, RequiredOrdering> findRequiredOrderings(analysis::AnalysisContext &context,
                                                          const SourceFacts &facts);

} // namespace fencelint::tighten
