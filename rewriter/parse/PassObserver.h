// Notes what a pass reads of the project.

#pragma once

#include "checks/edit/TokenFacts.h"
#include "rewriter/parse/Pass.h"

#include <set>

namespace fencelint {

/// Follows the preprocessor through a pass and gathers what it learns of the project's files.
class PassObserver {
public:
  PassObserver(clang::Preprocessor &preprocessor, Pass::Kind kind,
               source::UserFiles::Predicate isProjects);

  source::UserFiles &files() { return userFiles; }
  const edit::TokenFacts &facts() const { return tokenFacts; }
  /// All of a result but its errors and its resolved sites.
  PassResult result();

private:
  class Callbacks;
  void addToFingerprint(const clang::Token &token);

  const clang::SourceManager &sources;
  source::UserFiles userFiles;
  edit::TokenFacts tokenFacts;
  std::map<std::string, uint64_t> filesRead;
  std::set<llvm::StringRef> filesWithDeviceCode;
  std::vector<SkippedBranch> skippedByClang;
  std::set<Position> takenBranches;
  llvm::StringRef projectFile; ///< The one being read; empty in any other file.
  uint64_t fingerprint = 0;
};

} // namespace fencelint
