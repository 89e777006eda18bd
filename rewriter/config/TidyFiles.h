// Reads `.clang-tidy` files.

#pragma once

#include "rewriter/config/Selection.h"

#include "llvm/Support/Error.h"
#include "llvm/Support/Regex.h"

#include <map>
#include <memory>

namespace fencelint {

/// What is reported of the translation units whose main file is in one folder.
struct Rules {
  CheckSet enabled;
  CheckSet strict;
  llvm::Regex headers{".*"};
  llvm::Regex excludedHeaders; ///< An empty expression matches nothing, as in clang-tidy.
  std::string source;          ///< The nearest `.clang-tidy`, if it or a parent speaks of us.

  bool selects(llvm::StringRef check, bool formalOnly) const {
    return enabled.contains(check) && (!formalOnly || strict.contains(check));
  }
  bool showsHeader(llvm::StringRef path) const {
    return headers.match(path) && !excludedHeaders.match(path);
  }
};

/// The project's `.clang-tidy` files, found, parsed and merged by clang-tidy's own code.
class TidyFiles {
public:
  explicit TidyFiles(Selection selection);
  ~TidyFiles();

  /// Not to be trusted until `error` has been asked.
  const Rules &rulesFor(llvm::StringRef mainFile);
  /// The rules if there were no such file.
  const Rules &unconfigured() const { return plain; }

  /// The first mistake in the files read so far.
  llvm::Error error() const;
  const std::set<std::string> &warnings() const;

private:
  class Reader;

  Selection selection;
  Rules plain;
  std::unique_ptr<Reader> reader;
  std::map<std::string, Rules> byFolder;
};

} // namespace fencelint
