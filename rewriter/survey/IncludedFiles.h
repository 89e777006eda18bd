// Follows `#include` lines by their text, in every branch.

#pragma once

#include "rewriter/survey/SourceFiles.h"

#include "llvm/ADT/STLFunctionalExtras.h"

#include <set>

namespace fencelint {

/// Who may include whom. A name stands for the file beside its includer, and for that in each
/// folder. A link counts as a file of its own, since what it includes is looked for beside it.
class IncludedFiles {
public:
  /// Files that `isFollowed` rejects are left out. `texts` and `isFollowed` must outlive this.
  IncludedFiles(SourceFiles &texts, std::set<std::string> folders,
                llvm::function_ref<bool(llvm::StringRef)> isFollowed)
      : texts(texts), folders(std::move(folders)), isFollowed(isFollowed) {}

  std::set<std::string> resolve(llvm::StringRef name, llvm::StringRef beside);
  /// The real paths of `files`, and of all that they may include, directly or not.
  std::set<std::string> reachedFrom(std::set<std::string> files);
  /// Whether a macro names one of a file's includes, which may then be any file.
  bool hasComputedInclude(const std::string &file) { return includesOf(file).isComputed; }

private:
  struct Includes {
    std::string realPath; ///< Of the includer.

    std::set<std::string> files;
    bool isComputed = false;
  };

  const Includes &includesOf(const std::string &file);

  SourceFiles &texts;
  std::set<std::string> folders;
  llvm::function_ref<bool(llvm::StringRef)> isFollowed;
  std::map<std::string, Includes> byFile;
  std::map<std::string, std::string> byPath; ///< Empty for one that is not followed.
};

/// What follows each of some flags, in the same word or in the next.
std::set<std::string> valuesOfFlags(llvm::ArrayRef<std::string> words,
                                    llvm::ArrayRef<llvm::StringRef> flags);

} // namespace fencelint
