#include "rewriter/survey/IncludedFiles.h"

#include "rewriter/support/Files.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace fencelint {

std::set<std::string> IncludedFiles::resolve(llvm::StringRef name, llvm::StringRef beside) {
  std::set<std::string> found;
  auto lookIn = [&](llvm::StringRef folder) {
    auto [entry, isNew] = byPath.try_emplace(absolutePath(name, folder));
    auto &[path, file] = *entry;
    if (isNew && llvm::sys::fs::is_regular_file(path) && isFollowed(realPath(path)))
      file = absolutePath(llvm::sys::path::filename(path),
                          realPath(llvm::sys::path::parent_path(path)));
    if (!file.empty())
      found.insert(file);
  };
  lookIn(beside);
  llvm::for_each(folders, lookIn);
  return found;
}

const IncludedFiles::Includes &IncludedFiles::includesOf(const std::string &file) {
  auto [entry, isNew] = byFile.try_emplace(file);
  if (!isNew)
    return entry->second;
  entry->second.realPath = realPath(file);
  const source::SourceText &text = texts.text(entry->second.realPath);
  for (const source::Directive &directive : text.directives()) {
    llvm::StringRef name = text.includedName(directive);
    if (name.empty())
      continue;
    if (text.tokens()[directive.first + 2].kind == source::TextToken::Kind::Identifier)
      entry->second.isComputed = true;
    else
      entry->second.files.merge(resolve(name, llvm::sys::path::parent_path(file)));
  }
  return entry->second;
}

std::set<std::string> IncludedFiles::reachedFrom(std::set<std::string> files) {
  std::set<std::string> reached;
  for (std::vector work(files.begin(), files.end()); !work.empty();) {
    const Includes &includes = includesOf(work.back());
    work.pop_back();
    reached.insert(includes.realPath);
    for (const std::string &file : includes.files)
      if (files.insert(file).second)
        work.push_back(file);
  }
  return reached;
}

std::set<std::string> valuesOfFlags(llvm::ArrayRef<std::string> words,
                                    llvm::ArrayRef<llvm::StringRef> flags) {
  std::set<std::string> values;
  for (auto [index, word] : llvm::enumerate(words))
    for (llvm::StringRef flag : flags)
      if (word == flag && index + 1 < words.size())
        values.insert(words[index + 1]);
      else if (word.starts_with(flag))
        values.insert(word.substr(flag.size()));
  return values;
}

} // namespace fencelint
