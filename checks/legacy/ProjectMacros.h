// Legacy names that a project defines as macros. Where such a definition is active, as in a port to
// another platform, a rewritten call would bypass it.

#pragma once

#include "checks/legacy/Site.h"
#include "checks/text/SourceText.h"

#include "llvm/ADT/StringSet.h"

namespace fencelint {

/// The legacy names that a file defines, in any branch.
std::vector<llvm::StringRef> legacyNamesDefinedIn(const SourceText &text);

void refuseProjectMacros(const llvm::StringSet<> &macros, Sites &sites);

} // namespace fencelint
