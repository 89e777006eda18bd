#include "rewriter/plan/Mending.h"

#include "checks/ordering/RepairSet.h"

namespace fencelint {

Mending mend(const Findings &findings, const Sites &sites, SourceFiles &files, Grades grades) {
  RepairSet repairs(
      sites, [&](const std::string &path) -> auto & { return files.text(path); }, findings.list);
  Mending mending;
  mending.left = findings.unsupported;
  llvm::append_range(mending.left, findings.notAnalysed);
  llvm::copy_if(findings.list, std::back_inserter(mending.left),
                [](const Finding &finding) { return finding.edits.empty(); });
  for (const Finding &fault : findings.faults) {
    if (grades.repair && fault.repair && repairs.add(*fault.repair))
      ++mending.mended;
    else
      mending.left.push_back(fault);
  }
  for (const Finding &slack : findings.slack) {
    if (grades.tighten && slack.repair && repairs.add(*slack.repair))
      ++mending.tightened;
    else
      mending.left.push_back(slack);
  }
  mending.fixes = repairs.fixes();
  return mending;
}

} // namespace fencelint
