#pragma once

#include "checks/ordering/Sources.h"
#include "checks/proof/FaultProofs.h"

namespace fencelint {

/// An execution as the user's own lines, in a column for each side. Every row ends in a line break.
std::string tabulate(llvm::ArrayRef<TraceStep> trace, Sources &sources, UserFiles &files);

} // namespace fencelint
