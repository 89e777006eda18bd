// Gives each file a compile command, from a database, from flags or by default.

#pragma once

#include "rewriter/compdb/CompileCommand.h"
#include "rewriter/compdb/Database.h"
#include "rewriter/support/Ownership.h"

namespace fencelint {

struct CommandOptions {
  std::vector<std::string> paths; ///< Real paths of the files and folders that the user named.
  std::string buildPath;          ///< `-p`: a folder or the database itself. May be empty.
  std::string cudaPath;           ///< `--cuda-path`. May be empty.
  std::vector<std::string> flags; ///< What followed `--`.
  bool hasFlagSeparator = false;  ///< With `--` and no `-p`, no database is looked for.
  const Ownership *ownership =
      nullptr; ///< Of the files under `paths`. Null if all are the project's.
};

/// Knows how each file of a project is compiled.
class CommandSource {
public:
  static llvm::Expected<CommandSource> load(const CommandOptions &options);
  /// The same for a database that the caller has read.
  static llvm::Expected<CommandSource> fromEntries(llvm::ArrayRef<DatabaseEntry> entries,
                                                   const CommandOptions &options);

  const Toolchain &toolchain() const { return tools; }

  /// The database's commands, sorted by file; empty if there is no database.
  llvm::ArrayRef<CompileCommand> listed() const { return commands; }

  /// The database's real path; empty if there is none.
  const std::string &databasePath() const { return database; }

  /// A CUDA command for a file that has none: its nearest neighbour's, or else the user's flags
  /// on the defaults.
  CompileCommand inferred(llvm::StringRef file) const;

  /// The same for a C or C++ file that is taken to be host code.
  CompileCommand inferredForHost(llvm::StringRef file) const;

  /// The files that the database compiles as some other language. Absolute, with links kept.
  llvm::ArrayRef<std::string> inOtherLanguages() const { return otherFiles; }

  /// What was wrong with the database without making it unusable, one line each.
  llvm::ArrayRef<std::string> warnings() const { return problems; }

private:
  /// Null if no listed command is of the wanted kind.
  const CompileCommand *nearest(llvm::StringRef file,
                                llvm::function_ref<bool(const CompileCommand &)> isWanted) const;

  Toolchain tools;
  std::string database;
  std::vector<CompileCommand> commands;
  std::vector<std::string> realFiles; ///< For each command.
  std::vector<std::string> otherFiles;
  CompileCommand defaults;
  std::vector<std::string> problems;
};

} // namespace fencelint
