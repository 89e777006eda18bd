#include "rewriter/plan/Respelling.h"

#include "checks/cuda/Operations.h"

namespace fencelint {
namespace {

/// The macros, in any branch, that could capture the name of one of the library's functions.
llvm::StringSet<> rivalMacros(const Project &project, llvm::ArrayRef<const Unit *> units) {
  std::set<std::string> files(project.pathFilter.files().begin(), project.pathFilter.files().end());
  for (const Unit *unit : units)
    files.insert(unit->reached.begin(), unit->reached.end());
  llvm::StringSet<> macros;
  for (const std::string &file : files) {
    const source::SourceText &text = project.files.text(file);
    for (const source::Directive &directive : text.directives())
      if (llvm::StringRef macro = text.definedMacro(directive); macro.starts_with("atomic_"))
        macros.insert(macro);
  }
  return macros;
}

std::vector<edit::Site *> memberCallsIn(const std::string &file, edit::Sites &sites,
                                        const llvm::StringSet<> &macros) {
  std::vector<edit::Site *> found;
  for (auto entry = sites.lower_bound({file}); entry != sites.end() && entry->first.file == file;
       ++entry) {
    edit::Site &site = entry->second;
    const cuda::Operation &operation = *cuda::findOperation(site.name);
    if (site.verdict() == edit::Refusal::None && !site.asFunction && !operation.needsFunction() &&
        !macros.contains(operation.function()))
      found.push_back(&site);
  }
  return found;
}

} // namespace

bool respellAsFunctions(const Project &project, llvm::ArrayRef<const Unit *> units,
                        edit::Sites &sites) {
  llvm::StringSet<> macros = rivalMacros(project, units);
  std::vector<edit::Site *> chosen;
  for (const Unit *unit : units) {
    std::vector<edit::Site *> calls = memberCallsIn(unit->file, sites, macros);
    if (calls.empty())
      for (const std::string &header : unit->reached)
        llvm::append_range(calls, memberCallsIn(header, sites, macros));
    llvm::append_range(chosen, calls);
  }
  for (edit::Site *site : chosen)
    site->asFunction = true;
  return !chosen.empty();
}

} // namespace fencelint
