// Legacy names that a project defines as macros. Where such a definition is active, as in a port to
// another platform, a rewritten call would bypass it.

#pragma once

#include "checks/edit/Site.h"
#include "checks/source/SourceText.h"

#include "llvm/ADT/StringSet.h"

namespace fencelint::legacy {

/// The legacy names that a file defines, in any branch.
std::vector<llvm::StringRef> legacyNamesDefinedIn(const source::SourceText &text);

void refuseProjectMacros(const llvm::StringSet<> &macros, edit::Sites &sites);

} // namespace fencelint::legacy
