// Turns a database entry, or the user's flags alone, into the command that its compiler really
// runs.

#pragma once

#include "rewriter/compdb/CompileCommand.h"
#include "rewriter/compdb/Compilers.h"

namespace fencelint {

/// nvcc reads these too, before and after its own flags.
inline constexpr const char *nvccPrependVariable = "NVCC_PREPEND_FLAGS";
inline constexpr const char *nvccAppendVariable = "NVCC_APPEND_FLAGS";

class EntryTranslator {
public:
  const Toolchain &toolchain;
  llvm::ArrayRef<std::string> userFlags;
  std::vector<std::string> projectFolders; ///< No program in them is run.
  bool toolkitIsChosen = false;

  /// Nothing if the entry's language is not C, C++ or CUDA.
  std::optional<CompileCommand> translate(const DatabaseEntry &entry) const;

  /// The user's flags and `more` on the defaults, for no file yet.
  llvm::Expected<CompileCommand> defaultCommand(llvm::ArrayRef<std::string> more = {}) const;

private:
  std::string nvccFor(const DatabaseEntry &entry) const;
  void addDefaultStandard(CompileCommand &command, const std::string &compiler) const;
};

/// What a host compiler would make of a CUDA command's flags.
CompileCommand asHostCommand(CompileCommand command, Language language, const Toolchain &toolchain);

} // namespace fencelint
