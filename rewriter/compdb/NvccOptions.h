// nvcc's options, and how it reads them.

#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <optional>
#include <string>
#include <vector>

namespace fencelint {

/// What becomes of an nvcc option.
enum class NvccRole {
  Dropped,  ///< An output, a mode, or a matter for the linker.
  OneImage, ///< Dropped, but `-arch` then stands for one pass alone.
  Kept,     ///< May affect the machine code.
  Tool,     ///< Kept, and its value may be a relative path.
  Define,
  Undefine,
  Include,
  SystemInclude,
  PreInclude,
  HostOptions,
  OptionsFile,
  Language,
  Standard,
  Optimisation,
  Architecture,
  GenerateCode,
  Relocatable,
  DefaultStream,
  TemplateDepth,
  ForwardUnknown,
};

struct NvccOption {
  llvm::StringRef longName;
  llvm::StringRef shortName;
  bool takesValue = false;
  NvccRole role = NvccRole::Dropped;
  llvm::StringRef parseFlag; ///< What a kept option means to Clang, if anything.
};

struct NvccArgument {
  const NvccOption *option = nullptr;
  std::optional<std::string> value; ///< Nothing if the option takes none, or it is missing.
  size_t words = 1;                 ///< How many words of the command line it spans.
};

/// The nvcc option that `words` starts with, if any.
std::optional<NvccArgument> matchNvccOption(llvm::ArrayRef<std::string> words);

/// The items of a comma list. Commas that are escaped, quoted or in parentheses do not separate.
/// A backslash is removed, and makes the next character an ordinary one.
std::vector<std::string> splitNvccList(llvm::StringRef list);

/// Spells one item so that nvcc does not split it.
std::string escapeNvccItem(llvm::StringRef item);

/// Spells a flag as a value of -Xcompiler, which loses one level of backslashes to nvcc and another
/// to a shell.
std::string escapeForHostCompiler(llvm::StringRef flag);

} // namespace fencelint
