// Paths, and reading and writing whole files.

#pragma once

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <string>

namespace fencelint {

/// The bytes of a regular file. The error names the file.
llvm::Expected<std::string> readFile(llvm::StringRef path);

/// Creates or replaces a regular file in one step, and the folders above it. Its mode and symbolic
/// links to it are kept.
llvm::Error writeFile(llvm::StringRef path, llvm::StringRef bytes);

/// `path` made absolute against `base` (default: the current folder). Links and `..` are kept.
std::string absolutePath(llvm::StringRef path, llvm::StringRef base = "");

/// The path with every link resolved; where it does not exist, its normalised absolute form.
std::string realPath(llvm::StringRef path);

/// Whether `path` is `folder` or lies below it. Compares the text only.
bool isWithin(llvm::StringRef path, llvm::StringRef folder);

/// The path for a message: relative if it lies below the current folder.
std::string displayPath(llvm::StringRef path);

/// The same for a line of text. It has no control character, and GitHub Actions, which takes a line
/// that starts with `::` for a command, cannot mistake it.
std::string printablePath(llvm::StringRef path);

} // namespace fencelint
