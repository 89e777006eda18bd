// Splits commands and options files into words.

#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

#include <set>
#include <string>
#include <vector>

namespace fencelint {

/// Splits text into words as a POSIX shell does, but expands nothing. `&&`, `||`, `|` and `;` are
/// words of their own. `expanded` gets those in which a shell would expand a `$` or a backquote.
/// With it the text is a script, in which a line break is a `;` and `#` starts a comment.
std::vector<std::string> splitShellWords(llvm::StringRef text,
                                         std::set<std::string> *expanded = nullptr);

/// The words of an options file or a response file.
llvm::Expected<std::vector<std::string>> readWords(llvm::StringRef path);

/// Whether a word has the form `NAME=value`.
bool isAssignment(llvm::StringRef word);

/// Goes by its name.
bool mayBeCompiler(llvm::StringRef program);

/// A command from its compiler on, without launchers such as ccache and env.
llvm::ArrayRef<std::string> withoutLaunchers(llvm::ArrayRef<std::string> command);

} // namespace fencelint
