// Follows a shell's command list to the steps that compile a file.

#pragma once

#include "rewriter/compdb/Database.h"

namespace fencelint {

/// An entry for each step that compiles `file`. With no such step, one for the step that comes
/// nearest; the phony edges that `ninja -t compdb` lists run none.
std::vector<DatabaseEntry> entriesFor(llvm::StringRef directory, llvm::StringRef file,
                                      llvm::ArrayRef<std::string> arguments);
/// The same for a command that is one text.
std::vector<DatabaseEntry> entriesForScript(llvm::StringRef directory, llvm::StringRef file,
                                            llvm::StringRef script);

} // namespace fencelint
