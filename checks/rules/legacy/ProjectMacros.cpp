#include "checks/rules/legacy/ProjectMacros.h"

#include "checks/cuda/Operations.h"

namespace fencelint::legacy {

std::vector<llvm::StringRef> legacyNamesDefinedIn(const source::SourceText &text) {
  std::vector<llvm::StringRef> names;
  for (const source::Directive &directive : text.directives())
    if (llvm::StringRef name = text.definedMacro(directive); cuda::findOperation(name))
      names.push_back(name);
  return names;
}

void refuseProjectMacros(const llvm::StringSet<> &macros, edit::Sites &sites) {
  for (edit::Site &site : llvm::make_second_range(sites))
    if (site.cuda && macros.contains(site.name))
      site.refuse(edit::Refusal::ProjectMacro);
}

} // namespace fencelint::legacy
