// Reads and writes a baseline.

#pragma once

#include "rewriter/report/Identity.h"

#include "llvm/Support/Error.h"

#include <map>
#include <optional>

namespace fencelint {

/// The findings that a project has accepted. docs/gate.md describes the file.
struct Baseline {
  std::string root; ///< The real path that the entries' files are relative to.
  /// An entry of an ordering fault that does not say what it lacks accepts anything.
  using Entries = std::multimap<Identity, std::optional<Lacks>>;
  Entries entries;

  /// `paths` are the real paths that are being checked; they tell which checkout is meant.
  static llvm::Expected<Baseline> read(llvm::StringRef file, llvm::ArrayRef<std::string> paths);
  /// The same, but a file that is missing or empty gives an empty baseline.
  static llvm::Expected<Baseline> readOrStart(llvm::StringRef file,
                                              llvm::ArrayRef<std::string> paths);

  llvm::Error write(llvm::StringRef file) const;
};

} // namespace fencelint
