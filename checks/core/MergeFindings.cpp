#include "checks/core/MergeFindings.h"

#include "checks/core/CheckTable.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSet.h"

namespace fencelint::inline core {
namespace {

template <class T> void unite(std::vector<T> &all, const std::vector<T> &more) {
  llvm::append_range(all, more);
  llvm::sort(all);
  all.erase(llvm::unique(all), all.end());
}

void withhold(Finding &tightening, llvm::StringRef remark) {
  if (tightening.check == defaultOrderCheck)
    tightening.repair.reset();
  else if (!tightening.isRemark)
    tightening = {
        .check = tightening.check, .at = tightening.at, .message = remark.str(), .isRemark = true};
}

/// Code is tightened only if every view that runs it asks for the same.
void agree(Finding &all, Finding view) {
  Callers callers = std::move(all.callers);
  unite(callers.around, view.callers.around);
  unite(callers.unfollowed, view.callers.unfollowed);
  bool wasRun = !callers.areNone;
  bool isRun = !view.callers.areNone;
  callers.areNone = !wasRun && !isRun;
  if (isRun && (!wasRun || (view.isRemark && (!all.isRemark || all.message.empty()))))
    all = std::move(view);
  else if (isRun && all.repair != view.repair)
    withhold(all, "kept: it needs more in one configuration or unit than in another");
  all.callers = std::move(callers);
}

void withholdFromUnseenCallers(std::vector<Finding> &findings) {
  llvm::StringSet<> unfollowed;
  for (const Finding &finding : findings)
    unfollowed.insert_range(finding.callers.unfollowed);
  for (Finding &finding : findings)
    if (llvm::any_of(finding.callers.around,
                     [&](llvm::StringRef function) { return unfollowed.contains(function); }))
      withhold(finding, "kept: another unit may call it from code that is not followed");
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
    unite(merged.back().handOffs, finding.handOffs);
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
  withholdFromUnseenCallers(merged);
  return merged;
}

} // namespace fencelint::inline core
