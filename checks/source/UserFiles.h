// Tells the user's files from the system's, the toolkit's and the library's.

#pragma once

#include "checks/source/SourceText.h"

#include "clang/Basic/SourceLocation.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringSet.h"

#include <functional>
#include <memory>

namespace fencelint::source {

/// The files of one translation unit that are the user's own, and their text.
class UserFiles {
public:
  using Predicate = std::function<bool(clang::FileID, llvm::StringRef realPath)>;

  UserFiles(const clang::SourceManager &sources, Predicate isUsers)
      : sources(sources), isUsers(std::move(isUsers)) {}

  /// The real path; empty if the file is not the user's.
  llvm::StringRef path(clang::FileID file);
  /// Whether a location lies in a user's file once its macros are expanded.
  bool holds(clang::SourceLocation location);
  /// Says that these files, though parsed as the user's are, belong to another project.
  void markThirdParty(llvm::ArrayRef<std::string> realPaths) { thirdParty.insert_range(realPaths); }
  bool isThirdParty(clang::SourceLocation location);
  /// For a file that is the user's.
  const SourceText &text(clang::FileID file);
  /// The files met so far; with `wanted`, only those whose bytes pass it.
  std::vector<const SourceText *> texts(llvm::function_ref<bool(llvm::StringRef)> wanted = nullptr);

  /// For a path that `path` has returned.
  clang::FileID file(llvm::StringRef path) const { return files.find(path)->second.id; }

private:
  struct File {
    clang::FileID id;
    std::unique_ptr<SourceText> text;
  };

  const clang::SourceManager &sources;
  Predicate isUsers;
  llvm::DenseMap<clang::FileID, llvm::StringRef> paths;
  llvm::StringMap<File> files;
  llvm::StringSet<> thirdParty;
};

/// Whether a file belongs to a copy of the scoped library, whose legacy calls must stay.
bool isLibraryFile(llvm::StringRef path);

} // namespace fencelint::source
