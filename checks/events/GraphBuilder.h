#pragma once

#include "checks/events/EventGraph.h"
#include "checks/legacy/UserFiles.h"

namespace clang {
class ASTContext;
} // namespace clang

namespace fencelint {

EventGraph buildEventGraph(clang::ASTContext &ast, UserFiles &files);

} // namespace fencelint
