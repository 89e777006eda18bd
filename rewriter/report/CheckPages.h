// The checks' documentation, built into the program.

#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <string>

namespace fencelint {

/// A page of docs/checks.
struct CheckPage {
  llvm::StringRef check;
  llvm::StringRef markdown;

  /// The first paragraph, on one line.
  std::string description() const;
  /// The first sentence, on one line.
  std::string summary() const;
};

llvm::ArrayRef<CheckPage> checkPages();

} // namespace fencelint
