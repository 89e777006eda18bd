// The files that the user's paths and exclusions select.

#pragma once

#include "rewriter/compdb/CommandSource.h"

#include "llvm/Support/GlobPattern.h"

namespace fencelint {

inline constexpr llvm::StringLiteral linkReason = "a link leads out of the given paths";

/// Which files may be reported on and edited. Every path here is a real path.
class PathFilter {
public:
  /// The user's paths exist. An exclusion is a path, a file or folder name, or a glob of either;
  /// the texts must outlive the scope.
  static llvm::Expected<PathFilter> create(Ownership ownership,
                                           llvm::ArrayRef<std::string> exclusions,
                                           const CommandSource &commands);

  bool contains(llvm::StringRef file) const;
  /// Whether the user asked to leave a file out, or a folder above it.
  bool isExcluded(llvm::StringRef file) const;
  bool isSystem(llvm::StringRef file) const;

  /// Whether a file is not the project's, even taking its whole checkout and not only the paths.
  bool isThirdParty(llvm::StringRef file) const;

  const Ownership &ownership() const { return owner; }

  /// Whether the user named this very file.
  bool isNamed(llvm::StringRef file) const { return owner.isNamed(file); }
  /// What follows the innermost of the user's paths that holds a file.
  llvm::StringRef relativePath(llvm::StringRef file) const;

  /// The C, C++ and CUDA files in it, sorted.
  llvm::ArrayRef<std::string> files() const { return sourceFiles; }
  /// The folders, source files and links under the user's paths that it leaves out unasked.
  llvm::ArrayRef<PassedOver> leftOut() const { return foreign; }

  /// Where the compiler's, the toolkit's and the `-isystem` headers are.
  const std::vector<std::string> &systemFolders() const { return system; }

private:
  explicit PathFilter(Ownership ownership) : owner(std::move(ownership)) {}

  bool matchesExclusion(llvm::StringRef path) const;
  llvm::Error addEntry(const std::string &path);
  llvm::Error addFilesUnder(const std::string &folder);

  Ownership owner;
  mutable std::optional<Ownership> checkout; ///< Made on demand, because it runs git.
  std::vector<std::string> system;
  std::vector<std::string> excludedPaths;
  std::vector<llvm::GlobPattern> excludedPatterns;
  std::vector<std::string> sourceFiles;
  std::vector<PassedOver> foreign;
};

/// Whether a file's name says that it is C, C++ or CUDA.
bool isSourceFile(llvm::StringRef path);
/// Whether it says that it is a translation unit for nvcc, or one for a host compiler.
bool isCudaSource(llvm::StringRef path);
bool isHostSource(llvm::StringRef path);

/// The folders of the compiler's, the toolkit's and fencelint's own headers.
std::vector<std::string> toolchainFolders(const Toolchain &toolchain);

} // namespace fencelint
