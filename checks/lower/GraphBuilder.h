// Chooses a unit's entry points, and lowers each to events.

#pragma once

#include "checks/ir/EventGraph.h"
#include "checks/source/UserFiles.h"

namespace clang {
class ASTContext;
} // namespace clang

namespace fencelint::lower {

/// Without `keepsAll`, it leaves out the entry points that can have no part in a hand-off.
EventGraph buildEventGraph(clang::ASTContext &ast, source::UserFiles &files, bool keepsAll);

} // namespace fencelint::lower
