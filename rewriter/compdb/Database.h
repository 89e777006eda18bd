// Finds and reads a compile_commands.json.

#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace fencelint {

/// One command of a compile_commands.json.
struct DatabaseEntry {
  std::string directory;                        ///< Absolute.
  std::string file;                             ///< Absolute.
  std::vector<std::string> words;               ///< From the compiler on; never empty.
  std::map<std::string, std::string> variables; ///< What the command sets for its compiler.
  std::string unfollowed; ///< A word whose effect only a shell could tell, if it has one.

  auto operator<=>(const DatabaseEntry &) const = default;
};

/// The nearest compile_commands.json in `start`, a folder above it, or the `build` folder of one of
/// those. Empty if there is none.
std::string findDatabase(llvm::StringRef start);

/// Reads a database, given itself or its folder.
llvm::Expected<std::vector<DatabaseEntry>> readDatabase(llvm::StringRef fileOrFolder);

} // namespace fencelint
