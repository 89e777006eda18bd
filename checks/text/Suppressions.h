#pragma once

#include "checks/text/SourceText.h"

#include <memory>

namespace fencelint {

/// Answers, by clang-tidy's own rules, whether a NOLINT comment in a file covers a finding.
class Suppressions {
public:
  explicit Suppressions(const SourceText &text);
  ~Suppressions();

  bool covers(llvm::StringRef check, unsigned offset);

private:
  struct State;
  std::unique_ptr<State> state;
};

} // namespace fencelint
