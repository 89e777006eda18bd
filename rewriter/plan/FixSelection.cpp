#include "rewriter/plan/FixSelection.h"

#include "checks/edit/RepairSet.h"

#include "llvm/ADT/IntEqClasses.h"

namespace fencelint {
namespace {

/// The faults of each hand-off, in the order of their first.
std::vector<std::vector<const Finding *>> byHandOff(llvm::ArrayRef<Finding> faults) {
  llvm::IntEqClasses classes(faults.size());
  std::map<Position, unsigned> firsts;
  for (auto [index, fault] : llvm::enumerate(faults))
    for (const Position &handOff : fault.handOffs)
      classes.join(index, firsts.try_emplace(handOff, index).first->second);
  classes.compress();
  std::vector<std::vector<const Finding *>> groups(classes.getNumClasses());
  for (auto [index, fault] : llvm::enumerate(faults))
    groups[classes[index]].push_back(&fault);
  return groups;
}

/// Another unit, or the trial parse, may have taken away a part that one unit offered.
std::optional<Repair> wholeRepair(llvm::ArrayRef<const Finding *> faults) {
  Repair whole;
  for (const Finding *fault : faults) {
    if (!fault->repair)
      return std::nullopt;
    llvm::append_range(whole.edits, fault->repair->edits);
    llvm::append_range(whole.calls, fault->repair->calls);
    llvm::append_range(whole.needsInclude, fault->repair->needsInclude);
  }
  return whole;
}

} // namespace

FixSelection selectFixes(const Findings &findings, const edit::Sites &sites, SourceFiles &files,
                         Grades grades) {
  edit::RepairSet repairs(
      sites, [&](const std::string &path) -> auto & { return files.text(path); }, findings.list);
  FixSelection selected;
  selected.left = findings.unsupported;
  llvm::append_range(selected.left, findings.notAnalysed);
  llvm::copy_if(findings.list, std::back_inserter(selected.left),
                [](const Finding &finding) { return finding.edits.empty(); });
  for (const std::vector<const Finding *> &faults : byHandOff(findings.faults)) {
    if (std::optional<Repair> whole = wholeRepair(faults);
        grades.repair && whole && repairs.add(*whole)) {
      selected.mended += faults.size();
      continue;
    }
    for (const Finding *fault : faults) {
      Finding &left = selected.left.emplace_back(*fault);
      if (grades.repair && left.repair)
        left.notes.insert(
            left.notes.end() - 1,
            {left.at, "not changed: this hand-off cannot be repaired whole in every unit"});
    }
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
