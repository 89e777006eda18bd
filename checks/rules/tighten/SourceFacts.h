// Gathers what tightening has to know of the source, beyond the event graph.

#pragma once

#include "checks/rules/tighten/RequiredOrdering.h"
#include "checks/unseen/UnseenCode.h"

namespace fencelint::tighten {

SourceFacts readSourceFacts(const EventGraph &graph, const std::set<unsigned> &faultyEntries,
                            unseen::UnseenCode &unseenCode);

} // namespace fencelint::tighten
