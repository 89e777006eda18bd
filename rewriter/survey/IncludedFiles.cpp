#include "rewriter/survey/IncludedFiles.h"

#include "checks/source/UserFiles.h"
#include "rewriter/support/Files.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace fencelint {
namespace {

std::set<llvm::StringRef> includeFoldersOf(llvm::ArrayRef<CompileCommand> commands) {
  std::set<llvm::StringRef> folders;
  for (const CompileCommand &command : commands)
    for (llvm::StringRef flag : command.parseFlags)
      if (flag.consume_front("-I") || flag.consume_front("-iquote"))
        folders.insert(flag);
  return folders;
}

} // namespace

std::vector<std::string> withIncludedFiles(const Project &project,
                                           llvm::ArrayRef<std::string> roots,
                                           llvm::ArrayRef<CompileCommand> commands) {
  llvm::SetVector<std::string, std::vector<std::string>, std::set<std::string>> files;
  files.insert_range(roots);

  std::set<std::string> tried;
  auto follow = [&](llvm::StringRef name, llvm::StringRef folder) {
    std::string path = absolutePath(name, folder);
    if (!tried.insert(path).second || !llvm::sys::fs::is_regular_file(path))
      return;
    if (std::string real = realPath(path);
        !project.pathFilter.isSystem(real) && !source::isLibraryFile(real))
      files.insert(real);
  };
  std::set<llvm::StringRef> folders = includeFoldersOf(commands);
  llvm::StringSet<> included;
  // NOLINTNEXTLINE(modernize-loop-convert): the list grows on the way.
  for (size_t next = 0; next < files.size(); ++next) {
    const source::SourceText &text = project.files.text(files[next]);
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
  return files.takeVector();
}

} // namespace fencelint
