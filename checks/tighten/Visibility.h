#pragma once

#include "checks/legacy/UserFiles.h"
#include "checks/tighten/Slack.h"

namespace clang {
class ASTContext;
} // namespace clang

namespace fencelint {

/// Finds the results that are unused, and the fences and atomics that code outside the graph may
/// call or stand beside: in another unit, under an `#if`, or in a template with no instance.
SourceFacts readSourceFacts(const EventGraph &graph, clang::ASTContext &ast, UserFiles &files);

} // namespace fencelint
