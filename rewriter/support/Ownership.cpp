#include "rewriter/support/Ownership.h"

#include "rewriter/support/Files.h"
#include "rewriter/support/Git.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace fencelint {
namespace {

namespace fs = llvm::sys::fs;
using llvm::sys::path::filename;
using llvm::sys::path::parent_path;

void addWithParents(llvm::StringRef path, llvm::StringSet<> &paths) {
  while (!path.empty() && paths.insert(path).second)
    path = parent_path(path);
}

bool holdsInstalledPackages(llvm::StringRef folder) {
  return llvm::is_contained({"site-packages", "dist-packages", "node_modules"}, filename(folder)) ||
         fs::exists(folder + "/pyvenv.cfg") || fs::exists(folder + "/conda-meta");
}

} // namespace

Ownership::Ownership(std::vector<std::string> paths) : named(std::move(paths)) {
  for (const std::string &path : named)
    if (fs::is_directory(path) && !enclosingCheckout(path).empty())
      askGit(path);
}

void Ownership::askGit(const std::string &folder) {
  // To name an ignored folder is to ask for what is in it.
  if (std::optional<ProcessResult> answer =
          llvm::expectedToOptional(runGit(folder, {"check-ignore", "--quiet", "."}));
      answer && answer->status == 0 && enclosingCheckout(folder) != folder)
    return;
  auto list = [&](std::vector<std::string> arguments) {
    std::vector<std::string> names;
    if (llvm::Error error = gitList(folder, std::move(arguments)).moveInto(names))
      problem = llvm::toString(std::move(error));
    for (std::string &name : names)
      name = absolutePath(llvm::StringRef(name).rtrim('/'), folder);
    return names;
  };
  ignored.insert_range(
      list({"ls-files", "--others", "--ignored", "--exclude-standard", "--directory"}));
  for (const std::string &file : list({"ls-files", "--cached"}))
    addWithParents(file, tracked);
}

void Ownership::noteCompiled(llvm::StringRef file, llvm::StringRef directory) {
  addWithParents(parent_path(file), sourceFolders);
  addWithParents(directory, buildFolders);
  reasons.clear();
}

llvm::StringRef Ownership::reasonAgainst(llvm::StringRef path) const {
  if (fs::exists(path + "/.git"))
    return "it is another git repository, such as a submodule";
  if (holdsInstalledPackages(path))
    return "it holds installed packages";
  if (ignored.contains(path))
    return "git ignores it";
  if (filename(path).starts_with(".") && !tracked.contains(path))
    return "it is hidden";
  std::string cache = (path + "/CMakeCache.txt").str();
  bool isStray = (tracked.contains(path) && !tracked.contains(cache)) ||
                 (sourceFolders.contains(path) && !buildFolders.contains(path));
  if (filename(path) == "CMakeFiles" ||
      (!isStray && fs::exists(cache) && !fs::exists(path + "/CMakeLists.txt")))
    return "it is a CMake build tree";
  return "";
}

llvm::StringRef Ownership::rootOf(llvm::StringRef path) const {
  while (!path.empty() && !isNamed(path))
    path = parent_path(path);
  return path;
}

std::optional<PassedOver> Ownership::foreignPart(llvm::StringRef path) const {
  std::optional<PassedOver> outermost;
  for (size_t root = rootOf(path).size(); root != 0 && path.size() > root;
       path = parent_path(path)) {
    auto [known, isNew] = reasons.try_emplace(path);
    if (isNew)
      known->second = reasonAgainst(path);
    if (!known->second.empty())
      outermost = {path.str(), known->second.str()};
  }
  return outermost;
}

} // namespace fencelint
