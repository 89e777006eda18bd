#include "rewriter/plan/UnitComparisons.h"

#include "rewriter/plan/BuildJobs.h"

namespace fencelint {

llvm::Expected<std::vector<JobResult>> UnitComparisons::compare(llvm::ArrayRef<FileChange> changes,
                                                                const VerifyOptions &options) {
  std::vector<BuildJob> jobs;
  std::vector<UnitResult *> owners;
  for (auto [unit, known] : llvm::zip_equal(units, latest)) {
    std::vector<llvm::hash_code> texts;
    for (const FileChange &change : changes)
      if (unit.reached.contains(change.path))
        texts.push_back(llvm::hash_combine(change.path, change.after));
    if (texts == known.texts)
      continue;
    known = {std::move(texts)};
    llvm::append_range(jobs, jobsAffectedBy(changes, unit));
    owners.resize(jobs.size(), &known);
  }
  llvm::Expected<std::vector<JobResult>> fresh = verifyChanges(changes, jobs, toolchain, options);
  if (!fresh)
    return fresh.takeError();
  for (auto [owner, result] : llvm::zip_equal(owners, *fresh))
    owner->jobs.push_back(std::move(result));

  std::vector<JobResult> all;
  for (const UnitResult &known : latest)
    llvm::append_range(all, known.jobs);
  return all;
}

std::vector<const Unit *> UnitComparisons::differing() const {
  std::vector<const Unit *> found;
  for (auto [unit, known] : llvm::zip_equal(units, latest))
    if (llvm::any_of(known.jobs, [](const JobResult &job) {
          return job.outcome == JobResult::Outcome::Different;
        }))
      found.push_back(&unit);
  return found;
}

} // namespace fencelint
