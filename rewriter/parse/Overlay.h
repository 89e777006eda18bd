// Edited texts that are parsed before they are written.

#pragma once

#include "llvm/Support/FileSystem/UniqueID.h"

#include <map>
#include <string>

namespace fencelint {

/// Texts that a pass reads in place of files on disk, by whatever name it reaches those.
class Overlay {
public:
  void replace(const std::string &path, std::string bytes);

  /// Null if the disk's text stands.
  const std::string *find(llvm::sys::fs::UniqueID file) const;
  const std::string *find(const std::string &path) const;

  /// Of all the paths and texts.
  uint64_t hash() const { return digest; }

private:
  std::map<llvm::sys::fs::UniqueID, std::string> texts;
  uint64_t digest = 0;
};

} // namespace fencelint
