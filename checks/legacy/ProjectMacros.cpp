#include "checks/legacy/ProjectMacros.h"

#include "checks/legacy/Operations.h"

namespace fencelint {

std::vector<llvm::StringRef> legacyNamesDefinedIn(const SourceText &text) {
  std::vector<llvm::StringRef> names;
  for (const Directive &directive : text.directives())
    if (llvm::StringRef name = text.definedMacro(directive); findOperation(name))
      names.push_back(name);
  return names;
}

void refuseProjectMacros(const llvm::StringSet<> &macros, Sites &sites) {
  for (Site &site : llvm::make_second_range(sites))
    if (site.cuda && macros.contains(site.name))
      site.refuse(Refusal::ProjectMacro);
}

} // namespace fencelint
