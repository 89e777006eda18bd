#include "checks/source/UserFiles.h"

#include "clang/Basic/SourceManager.h"
#include "llvm/Support/FileSystem.h"

namespace fencelint::source {

llvm::StringRef UserFiles::path(clang::FileID file) {
  if (file.isInvalid())
    return "";
  auto [known, isNew] = paths.try_emplace(file);
  if (!isNew)
    return known->second;
  if (clang::OptionalFileEntryRef entry = sources.getFileEntryRefForID(file)) {
    llvm::StringRef real = sources.getFileManager().getCanonicalName(*entry);
    if (isUsers(file, real) && !isLibraryFile(real))
      known->second = files.try_emplace(real, File{file}).first->first();
  }
  return known->second;
}

bool UserFiles::holds(clang::SourceLocation location) {
  return !path(sources.getFileID(sources.getExpansionLoc(location))).empty();
}

bool UserFiles::isThirdParty(clang::SourceLocation location) {
  return thirdParty.contains(path(sources.getFileID(sources.getExpansionLoc(location))));
}

const SourceText &UserFiles::text(clang::FileID file) {
  llvm::StringRef real = path(file);
  std::unique_ptr<SourceText> &text = files[real].text;
  if (!text)
    text = std::make_unique<SourceText>(real.str(), sources.getBufferData(file).str());
  return *text;
}

std::vector<const SourceText *> UserFiles::texts(llvm::function_ref<bool(llvm::StringRef)> wanted) {
  std::vector<const SourceText *> texts;
  for (const auto &entry : files)
    if (!wanted || wanted(sources.getBufferData(entry.second.id)))
      texts.push_back(&text(entry.second.id));
  return texts;
}

bool isLibraryFile(llvm::StringRef path) {
  auto [parent, name] = path.rsplit("/scoped/");
  return name == "atomic.h" ||
         (name.starts_with("detail/") && llvm::sys::fs::exists(parent + "/scoped/atomic.h"));
}

} // namespace fencelint::source
