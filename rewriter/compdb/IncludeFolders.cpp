#include "rewriter/compdb/IncludeFolders.h"

#include "checks/core/ByteOrderMark.h"
#include "rewriter/support/Files.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <map>
#include <set>

namespace fencelint {
namespace {

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

struct Include {
  std::string name;
  bool angled = false;
};

std::vector<Include> includesIn(const std::string &file) {
  // A file that cannot be read is reported when it is parsed.
  std::string text = llvm::expectedToOptional(readFile(file)).value_or("");
  std::vector<Include> includes;
  for (llvm::StringRef line : llvm::split(withoutByteOrderMark(text), '\n')) {
    line = line.ltrim();
    if (!line.consume_front("#"))
      continue;
    line = line.ltrim();
    if (!line.consume_front("include"))
      continue;
    line = line.ltrim();
    bool angled = line.starts_with("<");
    if (angled || line.starts_with("\""))
      includes.push_back({line.drop_front().split(angled ? '>' : '"').first.str(), angled});
  }
  return includes;
}

bool isSource(llvm::StringRef file) {
  return llvm::is_contained({".cu", ".cuh", ".h", ".hh", ".hpp", ".hxx", ".inl", ".inc", ".ipp",
                             ".tpp", ".c", ".cc", ".cpp", ".cxx"},
                            path::extension(file));
}

bool isSystemHeader(llvm::StringRef name) { return fs::is_regular_file("/usr/include/" + name); }

/// Whether putting the folder on the include path would hide a header such as <string.h>.
bool hidesSystemHeader(const std::string &folder) {
  std::error_code failure;
  for (fs::directory_iterator entry(folder, failure), end; entry != end && !failure;
       entry.increment(failure))
    if (isSystemHeader(path::filename(entry->path())))
      return true;
  return false;
}

class IncludeResolver {
public:
  IncludeResolver(const Ownership *ownership, const Toolchain &toolchain)
      : ownership(ownership), toolchain(toolchain) {}

  void addPath(const std::string &given) {
    if (!fs::is_directory(given)) {
      enqueue(given);
      return;
    }
    std::error_code failure;
    for (fs::recursive_directory_iterator entry(given, failure, /*follow_symlinks=*/false), end;
         entry != end; entry.increment(failure)) {
      llvm::StringRef name = path::filename(entry->path());
      if (name.starts_with(".") || entry->path() == toolchain.cudaRoot) {
        entry.no_push();
      } else if (isSource(name)) {
        filesByName[name].insert(entry->path());
        if (isOwn(entry->path()))
          enqueue(entry->path());
      }
    }
  }

  /// Each folder that is needed, and whether an #include <...> needs it.
  std::map<std::string, bool> resolve() {
    std::map<std::string, bool> folders;
    while (!pending.empty()) {
      std::string file = pending.pop_back_val();
      for (const Include &include : includesIn(file)) {
        std::string beside = absolutePath(include.name, path::parent_path(file));
        if (!include.angled && fs::is_regular_file(beside)) {
          enqueue(beside);
        } else if (std::string folder = folderFor(include, file); !folder.empty()) {
          folders[folder] |= include.angled;
          enqueue(folder + "/" + include.name);
        }
      }
    }
    return folders;
  }

private:
  bool isOwn(llvm::StringRef file) const { return !ownership || ownership->owns(file); }

  void enqueue(const std::string &file) {
    if (std::string real = realPath(file); seen.insert(real).second)
      pending.push_back(std::move(real));
  }

  std::string folderFor(const Include &include, llvm::StringRef includer) const {
    // A library that names its own files, such as a copy of CUB, means those and no installed ones.
    if (std::string own = enclosingLibrary(include.name, includer); !own.empty())
      return own;
    if (isProvided(include))
      return "";
    std::vector<llvm::StringRef> holders;
    if (auto named = filesByName.find(path::filename(include.name)); named != filesByName.end())
      for (llvm::StringRef file : named->second)
        if (file.consume_back("/" + include.name))
          holders.push_back(file);
    if (holders.empty())
      return includeFolderAbove(include.name, includer);
    auto isOthers = [&](llvm::StringRef holder) {
      return !isOwn(absolutePath(include.name, holder));
    };
    if (!llvm::all_of(holders, isOthers))
      std::erase_if(holders, isOthers);
    return holders.size() == 1 ? holders.front().str() : "";
  }

  bool isProvided(const Include &include) const {
    auto holds = [&](const std::string &folder) { return fs::exists(folder + "/" + include.name); };
    return llvm::any_of(toolchain.cudaIncludeDirs, holds) || holds(toolchain.libraryInclude) ||
           (include.angled && (isSystemHeader(include.name) || !path::has_extension(include.name)));
  }

  /// For "lib/a.h" included from below a folder `lib` that holds `a.h`, that folder's parent.
  static std::string enclosingLibrary(llvm::StringRef name, llvm::StringRef includer) {
    auto [library, rest] = name.split('/');
    if (rest.empty())
      return "";
    for (llvm::StringRef folder = path::parent_path(includer); !folder.empty();
         folder = path::parent_path(folder))
      if (path::filename(folder) == library && fs::is_regular_file(folder + "/" + rest))
        return path::parent_path(folder).str();
    return "";
  }

  static std::string includeFolderAbove(llvm::StringRef name, llvm::StringRef includer) {
    for (llvm::StringRef folder = path::parent_path(includer); !folder.empty();
         folder = path::parent_path(folder))
      if (folder != "/usr" && fs::is_regular_file(folder + "/include/" + name))
        return absolutePath("include", folder);
    return "";
  }

  const Ownership *ownership;
  const Toolchain &toolchain;
  llvm::StringMap<std::set<std::string>> filesByName;
  llvm::StringSet<> seen;
  llvm::SmallVector<std::string> pending;
};

} // namespace

std::vector<std::string> guessIncludeFlags(llvm::ArrayRef<std::string> paths,
                                           const Ownership *ownership, const Toolchain &toolchain) {
  IncludeResolver resolver(ownership, toolchain);
  for (const std::string &given : paths)
    resolver.addPath(given);
  std::vector<std::string> flags;
  for (const auto &[folder, hasAngledUse] : resolver.resolve())
    flags.push_back((hasAngledUse || !hidesSystemHeader(folder) ? "-I" : "-iquote") + folder);
  return flags;
}

} // namespace fencelint
