// The remarks behind `--dump-events`.

#pragma once

#include "checks/edit/EventLocator.h"

namespace fencelint::driver {

/// One for each function as it is written, with the events of all its instantiations.
std::vector<Finding> dumpEntries(const EventGraph &graph, edit::EventLocator &locator,
                                 source::UserFiles &files);

} // namespace fencelint::driver
