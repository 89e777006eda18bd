// fencelint-not-analysed: a function about which the ordering checks cannot answer.

#pragma once

#include "checks/edit/EventLocator.h"
#include "checks/rules/ordering/Fault.h"

namespace fencelint::ordering {

/// One finding for each function that met a limit, or that has a fault in doubt.
std::vector<Finding> findNotAnalysed(const Diagnosis &diagnosis, const EventGraph &graph,
                                     edit::EventLocator &locator);

} // namespace fencelint::ordering
