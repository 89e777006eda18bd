#pragma once

#include "checks/legacy/Operations.h"
#include "checks/legacy/Site.h"

namespace fencelint {

/// The edits that turn a legacy call into the library's. They touch only the call's own
/// punctuation, so the edits of nested calls never overlap, and they keep every line break.
std::vector<Edit> spellReplacement(const SourceText &text, const Operation &operation,
                                   const Site &site);

} // namespace fencelint
