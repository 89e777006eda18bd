#include "rewriter/survey/Redefinitions.h"

#include "checks/rules/legacy/ProjectMacros.h"
#include "rewriter/survey/IncludedFiles.h"

namespace fencelint {

llvm::StringSet<> findRedefinedNames(const Project &project, llvm::ArrayRef<Unit> units) {
  std::set<std::string> read(project.pathFilter.files().begin(), project.pathFilter.files().end());
  std::vector<CompileCommand> commands;
  for (const Unit &unit : units) {
    read.insert(unit.reached.begin(), unit.reached.end());
    commands.push_back(unit.command);
  }
  llvm::StringSet<> names;
  for (const std::string &file :
       withIncludedFiles(project, std::vector(read.begin(), read.end()), commands))
    names.insert_range(legacy::legacyNamesDefinedIn(project.files.text(file)));
  return names;
}

} // namespace fencelint
