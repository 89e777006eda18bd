// fencelint's own declarations of CUDA, in share/bare, which stand in for a toolkit's headers.
#pragma once

#include "rewriter/commands/Toolchain.h"

namespace fencelint {

/// The value of `--cuda-path` that asks for them.
inline constexpr llvm::StringLiteral noToolkit = "none";

std::string ownDeclarationsFolder(llvm::StringRef preludeDir);

bool usesOwnDeclarations(const Toolchain &toolchain);

/// Whether the folder is a toolkit's that must stay off the include path, because its headers do
/// not work with ours.
bool isHiddenToolkitFolder(llvm::StringRef folder, const Toolchain &toolchain);

} // namespace fencelint
