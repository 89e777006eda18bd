// Where the library's `#include` goes in a file.

#pragma once

#include "checks/core/Finding.h"
#include "checks/source/SourceText.h"

#include "llvm/ADT/STLFunctionalExtras.h"

namespace fencelint::edit {

/// The one line that includes the library where every configuration reaches it before any code;
/// nothing if the file has it there already. It follows the leading includes, unless `first`;
/// with none to follow, it stands below the licence, with a blank line after it.
std::optional<Edit> includeLibrary(const source::SourceText &text, bool first);

/// The edits of some fixes, with the include once in each file that needs it. Sorted.
std::vector<Edit>
editsWithIncludes(llvm::ArrayRef<Finding> fixes,
                  llvm::function_ref<const source::SourceText &(const std::string &path)> textOf);

} // namespace fencelint::edit
