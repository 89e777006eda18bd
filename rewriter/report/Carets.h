// Prints findings for a terminal.

#pragma once

#include "rewriter/survey/SourceFiles.h"

namespace fencelint {

/// Prints findings as Clang does, each with its source line and a caret.
void printWithCarets(llvm::ArrayRef<Finding> findings, SourceFiles &files, bool colours,
                     llvm::raw_ostream &out);

} // namespace fencelint
