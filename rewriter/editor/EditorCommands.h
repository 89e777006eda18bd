// Gives clangd the translated command of a CUDA file.

#pragma once

#include "clang/Tooling/CompilationDatabase.h"

namespace fencelint {

/// By its name, or for a header by its text on disk.
bool looksLikeCuda(llvm::StringRef file);

/// Whether a build's command runs nvcc, or compiles CUDA by other means.
bool involvesCuda(const clang::tooling::CompileCommand &command);

/// Whether a command is the result of our translation.
bool isTranslated(const clang::tooling::CompileCommand &command);

/// Makes the command that clangd found for a CUDA file, which may be a neighbour's, parse that
/// file as the device pass of the highest architecture. Leaves other commands alone.
llvm::Error translateForEditor(clang::tooling::CompileCommand &command, llvm::StringRef file);

} // namespace fencelint
