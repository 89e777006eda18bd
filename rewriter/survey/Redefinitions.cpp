#include "rewriter/survey/Redefinitions.h"

#include "checks/cuda/Operations.h"
#include "checks/rules/legacy/ProjectMacros.h"
#include "checks/source/UserFiles.h"
#include "rewriter/support/Files.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace fencelint {
namespace {

std::set<llvm::StringRef> includeFoldersOf(llvm::ArrayRef<Unit> units) {
  std::set<llvm::StringRef> folders;
  for (const Unit &unit : units)
    for (llvm::StringRef flag : unit.command.parseFlags)
      if (flag.consume_front("-I") || flag.consume_front("-iquote"))
        folders.insert(flag);
  return folders;
}

} // namespace

llvm::StringSet<> findRedefinedNames(const Project &project, llvm::ArrayRef<Unit> units) {
  llvm::SetVector<std::string, std::vector<std::string>, std::set<std::string>> files;
  files.insert_range(project.pathFilter.files());
  for (const Unit &unit : units)
    files.insert_range(unit.reached);

  std::set<std::string> tried;
  auto follow = [&](llvm::StringRef name, llvm::StringRef folder) {
    std::string path = absolutePath(name, folder);
    if (tried.insert(path).second && llvm::sys::fs::is_regular_file(path) &&
        !project.pathFilter.isSystem(realPath(path)) && !source::isLibraryFile(realPath(path)))
      files.insert(realPath(path));
  };
  std::set<llvm::StringRef> folders = includeFoldersOf(units);
  llvm::StringSet<> included;
  llvm::StringSet<> names;
  // NOLINTNEXTLINE(modernize-loop-convert): the list grows on the way.
  for (size_t next = 0; next < files.size(); ++next) {
    const source::SourceText &text = project.files.text(files[next]);
    names.insert_range(legacy::legacyNamesDefinedIn(text));
    for (const source::Directive &directive : text.directives()) {
      llvm::StringRef name = text.includedName(directive);
      if (name.empty())
        continue;
      follow(name, llvm::sys::path::parent_path(text.path()));
      if (included.insert(name).second)
        for (llvm::StringRef folder : folders)
          follow(name, folder);
    }
  }
  return names;
}

} // namespace fencelint
