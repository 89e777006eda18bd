#include "rewriter/plan/Selection.h"

#include "checks/CheckTable.h"

#include "clang-tidy/GlobList.h"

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
      if (!glob.IsPositive)
        enabled.erase(check.name);
      else if (usual.contains(check.name) || mentionsFencelint(glob.Text))
        enabled.insert(check.name);
    }
  }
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
  return !Selection().apply(checkGlobs, checksMatching("*")).empty();
}

} // namespace fencelint
