// Writes a legacy call as the library's.

#pragma once

#include "checks/cuda/Operations.h"
#include "checks/edit/Site.h"

namespace fencelint::edit {

/// The edits that turn a legacy call into the library's. They touch only the call's own
/// punctuation, so the edits of nested calls never overlap, and they keep every line break.
std::vector<Edit> spellReplacement(const source::SourceText &text, const cuda::Operation &operation,
                                   const Site &site);

} // namespace fencelint::edit
