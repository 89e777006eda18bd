// Chooses a unit's entry points, and lowers each to events.

#pragma once

#include "checks/ir/EventGraph.h"
#include "checks/source/UserFiles.h"

namespace clang {
class ASTContext;
} // namespace clang

namespace fencelint::lower {

EventGraph buildEventGraph(clang::ASTContext &ast, source::UserFiles &files);

} // namespace fencelint::lower
