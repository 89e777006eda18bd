#pragma once

#include "checks/legacy/Site.h"
#include "checks/legacy/UserFiles.h"

namespace clang {
class CallExpr;
} // namespace clang

namespace fencelint {

/// Finds the tokens of a legacy call, whose name is at `name`, in the text that spells it.
/// Nothing if they are not all in one piece of text.
std::optional<CallShape> findCallShape(const clang::CallExpr &call, clang::SourceLocation name,
                                       const clang::SourceManager &sources, UserFiles &files);

} // namespace fencelint
