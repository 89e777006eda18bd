// Signs that a signal does not speak for all the blocks whose data a reader touches.

#pragma once

#include "checks/rules/ordering/Parties.h"

namespace fencelint::ordering {

/// Which block's word stands for which data is the protocol's logic, and is not proved. No repair
/// is offered where it looks wrong: several blocks set one flag, or a block with data never does.
bool mayLeaveBlockOut(Search &search, const Passage &passage);

} // namespace fencelint::ordering
