// Finds the host's signals that the analysis could not tie to a word of a kernel.

#pragma once

#include "checks/analysis/AnalysisContext.h"
#include "checks/edit/UnitSyntax.h"

namespace fencelint::ordering {

/// Whether the user's host code has a volatile or an atomic access that is not known to meet a
/// kernel's. It may then be to any word that the host can reach.
bool hasUntracedHostAccess(const edit::UnitSyntax &unit, analysis::AnalysisContext &context);

} // namespace fencelint::ordering
