// A view of the file system in which some files have other texts.

#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Error.h"

#include <map>
#include <optional>
#include <string>

namespace fencelint {

/// Texts by real path. No text means that the file does not exist.
using StagedFiles = std::map<std::string, std::optional<std::string>>;

/// The file system as it would be with some files replaced, built below a temporary folder.
///
/// The folders on the way to those files are real, and all else is a link to the disk. A compiler
/// that follows such a link has left the mirror and may reach the disk's version of a replaced
/// file; `staleFile` notices that, and `absorb` closes the way out.
class Mirror {
public:
  static llvm::Expected<Mirror> create(std::string root, const StagedFiles &files);

  const std::string &root() const { return top; }

  /// Where an absolute path is in the mirror.
  std::string inside(llvm::StringRef path) const { return top + path.str(); }

  /// The text with each path in the mirror replaced by the one it stands for.
  std::string outside(llvm::StringRef text) const;

  /// Makes the folders on the way to `path` real, so that its links and `..` stay in the mirror.
  llvm::Error openWayTo(llvm::StringRef path);

  /// A file among those that a compiler read which came from the disk, and is different here.
  std::optional<std::string> staleFile(llvm::ArrayRef<std::string> filesRead) const;

  /// Whether a file on the disk names one that exists only here or only there. Looking for it from
  /// outside the mirror gives the wrong answer, and leaves no trace among the files read.
  bool mayHaveMissedFile(llvm::ArrayRef<std::string> filesRead) const;

  /// Copies a file in, so that whatever it includes is looked up in the mirror.
  llvm::Error absorb(llvm::StringRef fileRead);

  /// Grows whenever the mirror changes.
  size_t revision() const { return openFolders.size() + ownFiles.size(); }

private:
  explicit Mirror(std::string root) : top(std::move(root)) {}

  llvm::Error open(llvm::StringRef folder);
  llvm::Error link(llvm::StringRef path);
  llvm::Error stage(llvm::StringRef path, const std::optional<std::string> &text);
  std::string withIncludesRedirected(llvm::StringRef text) const;

  std::string top;
  llvm::StringSet<> openFolders;
  llvm::StringSet<> ownFiles;      ///< Staged or absorbed.
  llvm::StringSet<> unlikeDisk;    ///< Real paths.
  llvm::StringSet<> oneSidedNames; ///< Without their folders.
};

} // namespace fencelint
