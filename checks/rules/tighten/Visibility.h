// Finds where code that is not in the graph may bear on a fence or an atomic.

#pragma once

#include "checks/rules/tighten/TighteningAnalysis.h"
#include "checks/source/UserFiles.h"

namespace clang {
class ASTContext;
} // namespace clang

namespace fencelint::tighten {

/// Finds the results that are unused, and the fences and atomics that code outside the graph may
/// call or stand beside: in another unit, under an `#if`, or in a template with no instance.
SourceFacts readSourceFacts(const EventGraph &graph, clang::ASTContext &ast,
                            source::UserFiles &files);

} // namespace fencelint::tighten
