// The checks legacy-atomic and legacy-fence: their warning, and why a call may have no fix.

#pragma once

#include "checks/edit/Site.h"

namespace fencelint::legacy {

/// Completes the sentence "not rewritten: ...".
llvm::StringRef explain(edit::Refusal refusal);

/// The warning, with its fix if there is one. `site` must not be foreign.
Finding describe(const source::SourceText &text, unsigned offset, const edit::Site &site);

} // namespace fencelint::legacy
