// Prints the events of an entry point, for `--dump-events` and for golden tests.

#pragma once

#include "checks/ir/EventGraph.h"

#include "llvm/ADT/STLFunctionalExtras.h"

namespace fencelint::inline ir {

/// One line for each event, numbered from 1, and one before it for each term that gets a name.
/// `placeOf` gives what to show of an event's source, or nothing.
std::string dumpEvents(const EventGraph &graph, const Entry &entry,
                       llvm::function_ref<std::string(EventId)> placeOf);

} // namespace fencelint::inline ir
