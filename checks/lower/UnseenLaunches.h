// Finds the kernels that a unit may launch in more ways than its graph shows.

#pragma once

#include "checks/ir/EventGraph.h"
#include "checks/source/UserFiles.h"

namespace clang {
class ASTContext;
} // namespace clang

namespace fencelint::lower {

/// Sets `hasUnseenLaunch` of each kernel that is named outside a launch, as in a table, a
/// graph's node or a callback.
void markUnseenLaunches(clang::ASTContext &ast, source::UserFiles &files, EventGraph &graph);

} // namespace fencelint::lower
