// Writes the translated commands as a database.

#pragma once

#include "rewriter/compdb/CompileCommand.h"

namespace fencelint {

/// A compile_commands.json for stock clang-tidy and clangd. Each file appears once; a CUDA file as
/// the device pass of its highest architecture.
std::string exportCommands(llvm::ArrayRef<CompileCommand> commands, const Toolchain &toolchain);

} // namespace fencelint
