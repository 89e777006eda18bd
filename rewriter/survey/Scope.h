#pragma once

#include "rewriter/commands/CommandSource.h"

#include "llvm/Support/GlobPattern.h"

namespace fencelint {

/// Which files may be reported on and edited. Every path here is a real path.
class Scope {
public:
  /// `paths` exist. An exclusion is a path, a file or folder name, or a glob of either; the texts
  /// must outlive the scope.
  static llvm::Expected<Scope> create(std::vector<std::string> paths,
                                      llvm::ArrayRef<std::string> exclusions,
                                      const CommandSource &commands);

  bool contains(llvm::StringRef file) const;
  /// Whether the user named this very file.
  bool isNamed(llvm::StringRef file) const { return llvm::is_contained(paths, file); }
  /// What follows the innermost of the user's paths that holds a file.
  llvm::StringRef relativePath(llvm::StringRef file) const;

  /// The C, C++ and CUDA files in it, sorted.
  llvm::ArrayRef<std::string> files() const { return sourceFiles; }
  /// Where the compiler's, the toolkit's and the `-isystem` headers are.
  const std::vector<std::string> &systemFolders() const { return system; }

private:
  bool isLeftOut(llvm::StringRef path) const;
  llvm::Error addFilesUnder(const std::string &folder);

  std::vector<std::string> paths;
  std::vector<std::string> system;
  std::vector<std::string> excludedPaths;
  std::vector<llvm::GlobPattern> excludedPatterns;
  std::vector<std::string> sourceFiles;
};

/// Whether a file's name says that it is C, C++ or CUDA.
bool isSourceFile(llvm::StringRef path);

/// The folders of the compiler's, the toolkit's and fencelint's own headers.
std::vector<std::string> toolchainFolders(const Toolchain &toolchain);

} // namespace fencelint
