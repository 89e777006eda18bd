#include "rewriter/plan/Respelling.h"

#include "checks/legacy/Operations.h"

namespace fencelint {
namespace {

/// The macros, in any branch, that could capture the name of one of the library's functions.
llvm::StringSet<> rivalMacros(const Project &project, llvm::ArrayRef<const Unit *> units) {
  std::set<std::string> files(project.scope.files().begin(), project.scope.files().end());
  for (const Unit *unit : units)
    files.insert(unit->reached.begin(), unit->reached.end());
  llvm::StringSet<> macros;
  for (const std::string &file : files) {
    const SourceText &text = project.files.text(file);
    for (const Directive &directive : text.directives())
      if (llvm::StringRef macro = text.definedMacro(directive); macro.starts_with("atomic_"))
        macros.insert(macro);
  }
  return macros;
}

std::vector<Site *> memberCallsIn(const std::string &file, Sites &sites,
                                  const llvm::StringSet<> &macros) {
  std::vector<Site *> found;
  for (auto entry = sites.lower_bound({file}); entry != sites.end() && entry->first.file == file;
       ++entry) {
    Site &site = entry->second;
    const Operation &operation = *findOperation(site.name);
    if (site.verdict() == Refusal::None && !site.asFunction && !operation.needsFunction() &&
        !macros.contains(operation.function()))
      found.push_back(&site);
  }
  return found;
}

} // namespace

bool respellAsFunctions(const Project &project, llvm::ArrayRef<const Unit *> units, Sites &sites) {
  llvm::StringSet<> macros = rivalMacros(project, units);
  std::vector<Site *> chosen;
  for (const Unit *unit : units) {
    std::vector<Site *> calls = memberCallsIn(unit->file, sites, macros);
    if (calls.empty())
      for (const std::string &header : unit->reached)
        llvm::append_range(calls, memberCallsIn(header, sites, macros));
    llvm::append_range(chosen, calls);
  }
  for (Site *site : chosen)
    site->asFunction = true;
  return !chosen.empty();
}

} // namespace fencelint
