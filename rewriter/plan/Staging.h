// New texts, written beside their files until all can be renamed into place.

#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <string>
#include <system_error>

namespace fencelint {

/// Why renaming a new text over a file would lose something; empty if it would not.
llvm::StringRef whyIrreplaceable(const std::string &path);

/// Writes `text` to a new file beside `path`, with its mode, owner and extended attributes. Sets
/// `staged` to that file's name as soon as it exists.
std::error_code stageBeside(const std::string &path, llvm::StringRef text, std::string &staged);

/// Removes what a run that was killed has staged beside any of `files`.
void removeAbandonedStaging(llvm::ArrayRef<std::string> files);

} // namespace fencelint
