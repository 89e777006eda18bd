#include "rewriter/plan/FixSelection.h"

#include "checks/edit/RepairSet.h"

namespace fencelint {

FixSelection selectFixes(const Findings &findings, const edit::Sites &sites, SourceFiles &files,
                         Grades grades) {
  edit::RepairSet repairs(
      sites, [&](const std::string &path) -> auto & { return files.text(path); }, findings.list);
  FixSelection selected;
  selected.left = findings.unsupported;
  llvm::append_range(selected.left, findings.notAnalysed);
  llvm::copy_if(findings.list, std::back_inserter(selected.left),
                [](const Finding &finding) { return finding.edits.empty(); });
  for (const Finding &fault : findings.faults) {
    if (grades.repair && fault.repair && repairs.add(*fault.repair))
      ++selected.mended;
    else
      selected.left.push_back(fault);
  }
  for (const Finding &finding : findings.tightenings) {
    if (grades.tighten && finding.repair && repairs.add(*finding.repair))
      ++selected.tightened;
    else
      selected.left.push_back(finding);
  }
  selected.fixes = repairs.fixes();
  return selected;
}

} // namespace fencelint
