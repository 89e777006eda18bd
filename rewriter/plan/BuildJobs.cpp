#include "rewriter/plan/BuildJobs.h"

namespace fencelint {

std::vector<BuildJob> jobsAffectedBy(llvm::ArrayRef<FileChange> changes,
                                     llvm::ArrayRef<Unit> units) {
  std::vector<BuildJob> jobs;
  for (const Unit &unit : units) {
    if (llvm::none_of(changes,
                      [&](const FileChange &change) { return unit.reached.contains(change.path); }))
      continue;
    for (const std::string &architecture : deviceTargets(unit.command))
      jobs.push_back(
          {unit.command, {architecture}, /*optional=*/unit.isBystander && unit.isCuda()});
    for (const Configuration &probe : unit.probes)
      jobs.push_back({unit.command, probe, /*optional=*/true});
  }
  return jobs;
}

} // namespace fencelint
