// Reads the project's files.

#pragma once

#include "checks/edit/Site.h"

#include "llvm/Support/Error.h"

#include <cstdint>

namespace fencelint {

/// The project's files, each read once, so that a whole run speaks of one version of it.
class SourceFiles {
public:
  /// Empty if the file cannot be read.
  const source::SourceText &text(const std::string &path);
  const edit::Sites &inventory(const std::string &path);
  /// Of the text as Clang is given it.
  uint64_t hash(const std::string &path) { return file(path).hash; }
  /// Why a file cannot be read as source text; empty if it can.
  const std::string &problem(const std::string &path) { return file(path).problem; }

  /// Whether the file has a legacy name that may be CUDA's.
  bool mayHoldCalls(const std::string &path);

private:
  struct File {
    std::string bytes;
    uint64_t hash = 0;
    std::string problem;
    std::optional<source::SourceText> text;
    std::optional<edit::Sites> inventory;
  };

  File &file(const std::string &path);

  std::map<std::string, File> files;
};

} // namespace fencelint
