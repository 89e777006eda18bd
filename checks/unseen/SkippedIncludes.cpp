#include "checks/unseen/SkippedIncludes.h"

#include "clang/Lex/HeaderSearch.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/Support/Path.h"

namespace fencelint::unseen {

using namespace clang;

std::deque<source::SourceText>
readSkippedIncludes(std::vector<const source::SourceText *> includers, Preprocessor &preprocessor) {
  std::vector<StringRef> folders{""};
  for (const DirectoryLookup &folder : preprocessor.getHeaderSearchInfo().search_dir_range())
    if (!folder.isSystemHeaderDirectory())
      folders.push_back(folder.getName());
  FileManager &manager = preprocessor.getFileManager();

  llvm::StringSet<> seen;
  for (const source::SourceText *text : includers)
    seen.insert(text->path());

  std::deque<source::SourceText> skipped;
  auto read = [&](StringRef folder, StringRef name) {
    OptionalFileEntryRef file = manager.getOptionalFileRef((folder + "/" + name).str());
    StringRef path = file ? manager.getCanonicalName(*file) : "";
    if (!file || preprocessor.alreadyIncluded(*file) || source::isLibraryFile(path) ||
        !seen.insert(path).second)
      return;
    if (auto buffer = manager.getBufferForFile(*file))
      includers.push_back(&skipped.emplace_back(path.str(), (*buffer)->getBuffer().str()));
  };
  while (!includers.empty()) {
    const source::SourceText &text = *includers.back();
    includers.pop_back();
    folders.front() = llvm::sys::path::parent_path(text.path());
    for (const source::Directive &directive : text.directives())
      if (StringRef name = text.includedName(directive); !name.empty())
        for (StringRef folder : folders)
          read(folder, name);
  }
  return skipped;
}

} // namespace fencelint::unseen
