// Falls back from `atomic_ref` to the library's functions where the machine code demands it.
//
// An `atomic_ref` is one more local object in its caller. That can change the order in which nvcc
// gives a large kernel's variables their registers. A function call adds no object.

#pragma once

#include "checks/edit/Site.h"
#include "rewriter/survey/Unit.h"

namespace fencelint {

/// Has the calls in each unit's own file spelled as functions or, if they are already, those in its
/// headers too. Returns whether any call is now spelled differently.
bool respellAsFunctions(const Project &project, llvm::ArrayRef<const Unit *> units,
                        edit::Sites &sites);

} // namespace fencelint
