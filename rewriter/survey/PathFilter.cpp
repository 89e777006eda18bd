#include "rewriter/survey/PathFilter.h"

#include "checks/source/UserFiles.h"
#include "rewriter/support/Files.h"
#include "rewriter/support/Roots.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <set>

namespace fencelint {
namespace {

namespace fs = llvm::sys::fs;

/// The `-isystem` folders, less those that are the project's own all the same: CMake gives a
/// library's folder to its users that way, and to the library itself with `-I`.
std::set<std::string> thirdPartyFolders(llvm::ArrayRef<std::string> paths,
                                        const CommandSource &source) {
  std::vector<CompileCommand> commands = source.listed();
  commands.push_back(source.inferred(paths.front()));
  std::set<std::string> folders;
  std::set<llvm::StringRef> ordinary;
  for (const CompileCommand &command : commands) {
    folders.insert(command.systemIncludeDirs.begin(), command.systemIncludeDirs.end());
    for (llvm::StringRef flag : command.parseFlags)
      if (flag.consume_front("-I"))
        ordinary.insert(flag);
  }
  for (llvm::StringRef folder : ordinary)
    folders.erase(realPath(folder));
  std::erase_if(folders, [&](llvm::StringRef folder) {
    return llvm::any_of(paths, [&](llvm::StringRef path) { return isWithin(path, folder); }) ||
           llvm::any_of(commands, [&](const auto &unit) { return isWithin(unit.file, folder); });
  });
  return folders;
}

} // namespace

bool isSourceFile(llvm::StringRef path) {
  static constexpr llvm::StringRef extensions[] = {".c",   ".c++", ".h++", ".cc",  ".cpp", ".cu",
                                                   ".cuh", ".cxx", ".h",   ".hh",  ".hpp", ".hxx",
                                                   ".inc", ".inl", ".ipp", ".tcc", ".tpp"};
  return llvm::is_contained(extensions, llvm::sys::path::extension(path).lower());
}

bool isCudaSource(llvm::StringRef path) { return path.ends_with_insensitive(".cu"); }

bool isHostSource(llvm::StringRef path) {
  return llvm::is_contained({".c", ".c++", ".cc", ".cpp", ".cxx"},
                            llvm::sys::path::extension(path).lower());
}

std::vector<std::string> toolchainFolders(const Toolchain &toolchain) {
  std::vector<std::string> folders = {"/usr/include", "/usr/local/include", "/usr/lib/gcc",
                                      toolchain.resourceDir, toolchain.preludeDir};
  llvm::append_range(folders, toolchain.cudaIncludeDirs);
  return folders;
}

llvm::Expected<PathFilter> PathFilter::create(Ownership ownership,
                                              llvm::ArrayRef<std::string> exclusions,
                                              const CommandSource &commands) {
  for (const CompileCommand &command : commands.listed())
    ownership.noteCompiled(realPath(command.file), realPath(command.directory));
  PathFilter pathFilter(std::move(ownership));
  llvm::ArrayRef<std::string> paths = pathFilter.owner.paths();
  pathFilter.system = toolchainFolders(commands.toolchain());
  for (const std::string &path : paths)
    if (pathFilter.isSystem(path))
      return llvm::createStringError("'" + path +
                                     "' is among the system's or the toolkit's headers, which "
                                     "are never analysed; work on a copy");
  llvm::append_range(pathFilter.system, thirdPartyFolders(paths, commands));

  for (llvm::StringRef exclusion : exclusions) {
    pathFilter.excludedPaths.push_back(realPath(exclusion));
    exclusion.consume_front("./");
    llvm::Expected<llvm::GlobPattern> pattern = llvm::GlobPattern::create(exclusion.rtrim('/'));
    if (pattern)
      pathFilter.excludedPatterns.push_back(std::move(*pattern));
    else if (std::string problem = llvm::toString(pattern.takeError()); !fs::exists(exclusion))
      return llvm::createStringError("--exclude '" + exclusion + "': " + problem);
  }

  for (const std::string &path : paths) {
    if (!fs::is_directory(path)) {
      if (pathFilter.contains(path))
        pathFilter.sourceFiles.push_back(path);
    } else if (llvm::Error error = pathFilter.addFilesUnder(path)) {
      return error;
    }
  }
  llvm::sort(pathFilter.sourceFiles);
  pathFilter.sourceFiles.erase(llvm::unique(pathFilter.sourceFiles), pathFilter.sourceFiles.end());
  return pathFilter;
}

llvm::Error PathFilter::addFilesUnder(const std::string &folder) {
  std::error_code failure;
  for (fs::directory_iterator entry(folder, failure, /*follow_symlinks=*/false), end;
       !failure && entry != end; entry.increment(failure))
    if (llvm::Error error = addEntry(entry->path()))
      return error;
  return failure ? llvm::createFileError(displayPath(folder), failure) : llvm::Error::success();
}

llvm::Error PathFilter::addEntry(const std::string &path) {
  bool isFolder = fs::is_directory(path);
  if ((!isFolder && !isSourceFile(path)) || isExcluded(path) || source::isLibraryFile(path))
    return llvm::Error::success();
  // A link's target is visited under its own name, if it lies under the paths at all.
  if (fs::is_symlink_file(path)) {
    if (owner.rootOf(realPath(path)).empty() && !isSystem(realPath(path)))
      foreign.push_back({path, linkReason.str()});
  } else if (std::optional<PassedOver> part = owner.foreignPart(path)) {
    foreign.push_back(std::move(*part));
  } else if (isSystem(path)) {
    foreign.push_back({path, "it is a system include folder"});
  } else if (isFolder) {
    return addFilesUnder(path);
  } else {
    sourceFiles.push_back(path);
  }
  return llvm::Error::success();
}

bool PathFilter::matchesExclusion(llvm::StringRef path) const {
  return llvm::is_contained(excludedPaths, path) ||
         llvm::any_of(excludedPatterns, [&](const llvm::GlobPattern &pattern) {
           return pattern.match(llvm::sys::path::filename(path)) || pattern.match(path) ||
                  pattern.match(displayPath(path));
         });
}

bool PathFilter::isExcluded(llvm::StringRef file) const {
  for (size_t root = owner.rootOf(file).size(); !file.empty() && file.size() >= root;
       file = llvm::sys::path::parent_path(file))
    if (matchesExclusion(file))
      return true;
  return false;
}

bool PathFilter::isSystem(llvm::StringRef file) const {
  return llvm::any_of(system, [&](llvm::StringRef folder) { return isWithin(file, folder); });
}

bool PathFilter::isThirdParty(llvm::StringRef file) const {
  if (owner.owns(file))
    return false;
  if (!checkout)
    checkout.emplace(std::vector{checkoutRoot(owner.paths())});
  return !checkout->owns(file);
}

llvm::StringRef PathFilter::relativePath(llvm::StringRef file) const {
  return file.drop_front(owner.rootOf(file).size());
}

bool PathFilter::contains(llvm::StringRef file) const {
  return !isSystem(file) && owner.owns(file) && !isExcluded(file) && !source::isLibraryFile(file);
}

} // namespace fencelint
