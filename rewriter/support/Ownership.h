// Which of the files under the user's paths are the project's own, and which only lie there.

#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"

#include <optional>
#include <string>
#include <vector>

namespace fencelint {

/// A file or a folder that a run leaves out although the user did not ask for that.
struct PassedOver {
  std::string path;
  std::string reason;

  auto operator<=>(const PassedOver &) const = default;
};

/// Every path here is a real path. One that the user names is the project's, wherever it lies.
class Ownership {
public:
  /// Asks git about each folder among `paths` that is in a work tree.
  explicit Ownership(std::vector<std::string> paths);

  llvm::ArrayRef<std::string> paths() const { return named; }
  bool isNamed(llvm::StringRef path) const { return llvm::is_contained(named, path); }
  /// The innermost of the user's paths that holds a file; empty if none does.
  llvm::StringRef rootOf(llvm::StringRef path) const;

  /// The file itself, or the folder above it, that is not the project's.
  std::optional<PassedOver> foreignPart(llvm::StringRef path) const;
  bool owns(llvm::StringRef path) const { return !rootOf(path).empty() && !foreignPart(path); }

  /// Records that a build in `directory` compiles `file`. A folder above the file that only looks
  /// like a build tree, through a stray CMakeCache.txt, then no longer counts as one.
  void noteCompiled(llvm::StringRef file, llvm::StringRef directory);

  /// Why git could not tell what it ignores; empty if it could, or there is no work tree.
  const std::string &gitProblem() const { return problem; }

private:
  void askGit(const std::string &folder);
  /// Empty if the entry itself gives no reason, whatever is above it.
  llvm::StringRef reasonAgainst(llvm::StringRef path) const;

  std::vector<std::string> named;
  llvm::StringSet<> ignored;
  llvm::StringSet<> tracked; ///< Files, and the folders above them.
  llvm::StringSet<> sourceFolders;
  llvm::StringSet<> buildFolders;
  std::string problem;
  mutable llvm::StringMap<llvm::StringRef> reasons;
};

} // namespace fencelint
