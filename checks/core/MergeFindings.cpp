#include "checks/core/MergeFindings.h"

#include "checks/core/CheckTable.h"

#include "llvm/ADT/STLExtras.h"

namespace fencelint::inline core {
namespace {

template <class T> void unite(std::vector<T> &all, const std::vector<T> &more) {
  llvm::append_range(all, more);
  llvm::sort(all);
  all.erase(llvm::unique(all), all.end());
}

/// Code is tightened only if every view of it asks for the same.
void agree(Finding &all, Finding view) {
  if (view.isRemark && (!all.isRemark || all.message.empty()))
    all = std::move(view);
  else if (all.repair != view.repair && all.check == defaultOrderCheck)
    all.repair.reset();
  else if (all.repair != view.repair && !all.isRemark)
    all = {.check = all.check,
           .at = all.at,
           .message = "kept: it needs more in one configuration than in another",
           .isRemark = true};
}

} // namespace

std::vector<Finding> mergeFindings(std::vector<Finding> findings) {
  auto key = [](const Finding &finding) {
    return std::tie(finding.at, finding.check, finding.formalOnly, finding.message, finding.notes);
  };
  llvm::sort(findings, [&](const Finding &a, const Finding &b) { return key(a) < key(b); });

  std::vector<Finding> merged;
  for (Finding &finding : findings) {
    if (merged.empty() || merged.back().at != finding.at || merged.back().check != finding.check) {
      merged.push_back(std::move(finding));
      continue;
    }
    if (llvm::is_contained(tighteningChecks, finding.check)) {
      agree(merged.back(), std::move(finding));
      continue;
    }
    unite(merged.back().exposures, finding.exposures);
    // Half a repair would leave the fault in place and claim to have mended it.
    std::optional<Repair> &repair = merged.back().repair;
    if (finding.formalOnly && !merged.back().formalOnly)
      continue;
    if (!repair || !finding.repair) {
      if (repair) // They say why there is none.
        merged.back().notes = std::move(finding.notes);
      repair.reset();
      continue;
    }
    unite(repair->edits, finding.repair->edits);
    unite(repair->calls, finding.repair->calls);
    unite(repair->needsInclude, finding.repair->needsInclude);
  }
  return merged;
}

} // namespace fencelint::inline core
