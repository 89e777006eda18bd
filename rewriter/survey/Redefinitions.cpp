#include "rewriter/survey/Redefinitions.h"

#include "checks/rules/legacy/ProjectMacros.h"
#include "checks/source/UserFiles.h"
#include "rewriter/survey/IncludedFiles.h"

namespace fencelint {

llvm::StringSet<> findRedefinedNames(const Project &project, llvm::ArrayRef<Unit> units) {
  std::set<std::string> read(project.pathFilter.files().begin(), project.pathFilter.files().end());
  std::set<std::string> folders;
  for (const Unit &unit : units) {
    read.insert(unit.reached.begin(), unit.reached.end());
    read.insert(unit.command.file);
    folders.merge(valuesOfFlags(unit.command.parseFlags, {"-I", "-iquote"}));
  }
  auto isFollowed = [&](llvm::StringRef file) {
    return !project.pathFilter.isSystem(file) && !source::isLibraryFile(file);
  };
  llvm::StringSet<> names;
  for (const std::string &file :
       IncludedFiles(project.files, folders, isFollowed).reachedFrom(read))
    names.insert_range(legacy::legacyNamesDefinedIn(project.files.text(file)));
  return names;
}

} // namespace fencelint
