// fencelint's own declarations of CUDA, in share/bare, which stand in for a toolkit's headers.
#pragma once

#include "rewriter/compdb/Toolchain.h"

namespace fencelint {

/// The value of `--cuda-path` that asks for them.
inline constexpr llvm::StringLiteral noToolkit = "none";

std::string ownDeclarationsFolder(llvm::StringRef preludeDir);

bool usesOwnDeclarations(const Toolchain &toolchain);

/// Whether the folder is a toolkit's that must stay off the include path, because its headers do
/// not work with ours.
bool isHiddenToolkitFolder(llvm::StringRef folder, const Toolchain &toolchain);

/// Clang looks in /usr/local/include unasked. If a toolkit that must be hidden is there, these
/// flags replace the standard folders of `arguments`, which name no file yet, with all the others.
std::vector<std::string> toolkitHidingFlags(const std::vector<std::string> &arguments,
                                            const Toolchain &toolchain);

} // namespace fencelint
