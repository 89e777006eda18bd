// Verifies that changes to some files keep the machine code.

#pragma once

#include "rewriter/compdb/CompileCommand.h"

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/raw_ostream.h"

#include <optional>

namespace fencelint {

/// One file in two versions. No text means that the file does not exist in that version.
struct FileChange {
  std::string path; ///< Real path.
  std::optional<std::string> before;
  std::optional<std::string> after;

  bool operator==(const FileChange &) const = default;
};

/// One translation unit in one device configuration.
struct BuildJob {
  CompileCommand command;
  Configuration configuration;
  /// The project does not build this configuration; it was parsed to reach an inactive branch.
  /// If the old code does not compile in it, the job is passed over and does not fail.
  bool optional = false;
};

struct JobResult {
  enum class Outcome { Identical, Different, Failed, PassedOver };

  std::string file;
  Configuration configuration;
  Outcome outcome = Outcome::Failed;
  unsigned identicalKernels = 0;
  std::vector<std::string> differences; ///< One line each, naming the kernel or the data.
  std::string error;                    ///< Which version did not build, and its first error.
  std::vector<std::string> departures;  ///< From the real build, such as "without -G".
};

struct VerifyOptions {
  unsigned jobs = 1;
  llvm::function_ref<void(size_t done, size_t total)> progress; ///< Optional; calls never overlap.
};

/// Compiles each job with both versions of the changed files and compares the machine code,
/// without writing to the project. Results are in the order of `jobs`.
llvm::Expected<std::vector<JobResult>> verifyChanges(llvm::ArrayRef<FileChange> changes,
                                                     llvm::ArrayRef<BuildJob> jobs,
                                                     const Toolchain &toolchain,
                                                     const VerifyOptions &options);

/// For changes that are meant to alter the machine code: prints only whether they build. Returns
/// the exit status, 0 or 2.
int reportBuilds(llvm::ArrayRef<JobResult> results, llvm::raw_ostream &out);

/// Prints each difference and failure, then the totals. Returns the exit status: 0, 1 or 2.
int reportVerification(llvm::ArrayRef<JobResult> results, llvm::raw_ostream &out);

} // namespace fencelint
