// Prints a bad execution for `--explain`.

#pragma once

#include "checks/edit/EventLocator.h"
#include "checks/rules/ordering/FaultProofs.h"

namespace fencelint::ordering {

/// An execution as the user's own lines, in a column for each side. Every row ends in a line break.
std::string tabulate(llvm::ArrayRef<TraceStep> trace, edit::EventLocator &locator,
                     source::UserFiles &files);

} // namespace fencelint::ordering
