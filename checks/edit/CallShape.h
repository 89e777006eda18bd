// Finds the parts of a legacy call among its file's tokens.

#pragma once

#include "checks/edit/Site.h"
#include "checks/source/UserFiles.h"

namespace clang {
class CallExpr;
} // namespace clang

namespace fencelint::edit {

/// Finds the tokens of a legacy call, whose name is at `name`, in the text that spells it.
/// Nothing if they are not all in one piece of text.
std::optional<CallShape> findCallShape(const clang::CallExpr &call, clang::SourceLocation name,
                                       const clang::SourceManager &sources,
                                       source::UserFiles &files);

} // namespace fencelint::edit
