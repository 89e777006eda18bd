#include "rewriter/verify/Verifier.h"

#include "rewriter/support/Files.h"
#include "rewriter/verify/Alignment.h"
#include "rewriter/verify/Comparison.h"

#include "llvm/Support/Path.h"

namespace fencelint {
namespace {

bool isRemoved(llvm::StringRef file, const StagedFiles &files) {
  // The second spelling finds a file that is gone from the disk, or that is itself a link.
  std::string entry =
      absolutePath(llvm::sys::path::filename(file), realPath(llvm::sys::path::parent_path(file)));
  return llvm::any_of(std::array{realPath(file), entry}, [&](const std::string &path) {
    auto found = files.find(path);
    return found != files.end() && !found->second;
  });
}

} // namespace

llvm::Expected<std::vector<JobResult>> verifyChanges(llvm::ArrayRef<FileChange> changes,
                                                     llvm::ArrayRef<BuildJob> jobs,
                                                     const Toolchain &toolchain,
                                                     const VerifyOptions &options) {
  PerVersion<StagedFiles> files;
  std::vector<llvm::StringRef> sources;
  for (const BuildJob &job : jobs)
    sources.emplace_back(job.command.file);
  for (FileChange change : changes) {
    if (change.before && change.after &&
        (hasSourceName(change.path) || llvm::is_contained(sources, change.path)))
      alignLines(*change.before, *change.after);
    files[Before][change.path] = std::move(change.before);
    files[After][change.path] = std::move(change.after);
  }

  std::vector<ComparisonJob> comparisonJobs;
  for (const BuildJob &job : jobs) {
    ComparisonJob &comparison = comparisonJobs.emplace_back(ComparisonJob{
        {UnitVersion{job.command}, UnitVersion{job.command}}, job.configuration, job.optional});
    if (isRemoved(job.command.file, files[Before]))
      comparison.units[Before].reset();
    else if (isRemoved(job.command.file, files[After]))
      comparison.units[After].reset();
  }

  auto comparisons = compareVersions(files, comparisonJobs, toolchain, options);
  if (!comparisons)
    return comparisons.takeError();
  std::vector<JobResult> results;
  for (BuildComparison &comparison : *comparisons)
    results.push_back(std::move(comparison.result));
  return results;
}

} // namespace fencelint
