// What the output formats for programs have in common.

#pragma once

#include "checks/core/Printable.h"
#include "rewriter/survey/Survey.h"

namespace fencelint {

/// A finding, with what a report for programs adds to it.
struct Result {
  Finding finding;
  std::string fingerprint;
  std::vector<Edit> fix; ///< Complete by itself, include and all. Empty if there is none.
};

struct Results {
  std::vector<Result> list;
  llvm::ArrayRef<Failure> failures;
  llvm::ArrayRef<PassedOver> passedOver;
  const DeviceTemplates &uninstantiated;
  llvm::ArrayRef<InactiveBranch> inactive;
  SourceFiles &files;

  /// Where an edit or a finding is. Both count from 1, and columns count bytes.
  std::pair<unsigned, unsigned> lineAndColumn(const Position &at) const {
    return files.text(at.file).lineAndColumn(at.offset);
  }
};

/// The edits that fix one finding alone.
std::vector<Edit> fixFor(const Finding &finding, const edit::Sites &sites, SourceFiles &files);

/// What that fix does: "exact", "repair" or "tighten".
llvm::StringRef gradeOf(const Finding &finding);

/// Whether a finding says that the program may be wrong, as against unclear or slow.
bool isFault(const Finding &finding);

/// The first few of a file's errors. The rest mostly follow from those.
llvm::ArrayRef<PassError> errorsToShow(const Failure &failure);

/// The message followed by each note and its place, one a line.
std::string messageWithNotes(const Finding &finding, const Results &results);

std::string messageFor(const Failure &failure);

void printJson(const Results &results, llvm::raw_ostream &out);
void printSarif(const Results &results, llvm::raw_ostream &out);
void printGitHub(const Results &results, llvm::raw_ostream &out);
void printGitLab(const Results &results, llvm::raw_ostream &out);

/// A GitHub annotation that belongs to no line.
void printGitHubNotice(llvm::StringRef message, llvm::raw_ostream &out);

} // namespace fencelint
