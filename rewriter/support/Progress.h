// Shows progress.

#pragma once

#include "llvm/Support/raw_ostream.h"

namespace fencelint {

/// A line on standard error that counts up and then vanishes. Shown only on a terminal.
class Progress {
public:
  explicit Progress(llvm::StringRef activity) : activity(activity) {}
  Progress(const Progress &) = delete;
  ~Progress() {
    if (shown)
      llvm::errs() << eraseLine;
  }

  void show(size_t done, size_t total) {
    shown = llvm::errs().is_displayed();
    if (shown)
      llvm::errs() << eraseLine << activity << ' ' << done << '/' << total;
  }

private:
  static constexpr llvm::StringLiteral eraseLine = "\r\033[K";
  llvm::StringRef activity;
  bool shown = false;
};

} // namespace fencelint
