#include "rewriter/plan/Respelling.h"

#include "checks/legacy/Operations.h"

namespace fencelint {
namespace {

std::vector<Site *> memberCallsIn(const std::string &file, Sites &sites) {
  std::vector<Site *> found;
  for (auto entry = sites.lower_bound({file}); entry != sites.end() && entry->first.file == file;
       ++entry)
    if (Site &site = entry->second; site.verdict() == Refusal::None && !site.asFunction &&
                                    !findOperation(site.name)->needsFunction())
      found.push_back(&site);
  return found;
}

} // namespace

bool respellAsFunctions(llvm::ArrayRef<const Unit *> units, Sites &sites) {
  std::vector<Site *> chosen;
  for (const Unit *unit : units) {
    std::vector<Site *> calls = memberCallsIn(unit->file, sites);
    if (calls.empty())
      for (const std::string &header : unit->reached)
        llvm::append_range(calls, memberCallsIn(header, sites));
    llvm::append_range(chosen, calls);
  }
  for (Site *site : chosen)
    site->asFunction = true;
  return !chosen.empty();
}

} // namespace fencelint
