#include "rewriter/config/Selection.h"

#include "checks/core/CheckTable.h"

#include "clang-tidy/GlobList.h"
#include "llvm/ADT/STLExtras.h"

namespace fencelint {

CheckSet Selection::defaults() const {
  CheckSet enabled = addedDefaults;
  for (const CheckInfo &check : allChecks)
    if (check.isOnByDefault)
      enabled.insert(check.name);
  return enabled;
}

CheckSet Selection::apply(llvm::StringRef globs, CheckSet enabled) const {
  CheckSet usual = defaults();
  clang::tidy::GlobList list(globs);
  for (const auto &glob : list.getItems()) {
    for (const CheckInfo &check : allChecks) {
      if (!glob.Regex.match(check.name))
        continue;
      if (glob.IsPositive && (usual.contains(check.name) || mentionsFencelint(glob.Text)))
        enabled.insert(check.name);
      else if (!glob.IsPositive &&
               (check.name != notAnalysedCheck || glob.Text.ends_with(check.name)))
        enabled.erase(check.name);
    }
  }
  return enabled;
}

CheckSet Selection::effective(CheckSet enabled) {
  auto isOn = [&](llvm::StringRef check) { return enabled.contains(check); };
  if (llvm::none_of(orderingChecks, isOn) && llvm::none_of(tighteningChecks, isOn))
    enabled.erase(notAnalysedCheck);
  return enabled;
}

CheckSet checksMatching(llvm::StringRef globs) {
  clang::tidy::GlobList list(globs);
  CheckSet matching;
  for (const CheckInfo &check : allChecks)
    if (list.contains(check.name))
      matching.insert(check.name);
  return matching;
}

bool enablesAnyCheck(llvm::StringRef checkGlobs) {
  return !Selection::effective(Selection().apply(checkGlobs, checksMatching("*"))).empty();
}

} // namespace fencelint
