// Which C++ an edit may be written in.

#pragma once

#include "clang/Lex/Preprocessor.h"

namespace fencelint::source {

/// Defined by a command that names no standard, if its compiler could not be asked for its default.
inline constexpr llvm::StringLiteral unknownDialectMacro = "__FENCELINT_UNKNOWN_DIALECT__";

/// If so, an edit cannot count on the deduction of a class's template arguments.
inline bool mayPrecedeCxx17(clang::Preprocessor &preprocessor) {
  return !preprocessor.getLangOpts().CPlusPlus17 ||
         preprocessor.isMacroDefined(unknownDialectMacro);
}

} // namespace fencelint::source
