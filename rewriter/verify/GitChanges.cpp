#include "rewriter/verify/GitChanges.h"

#include "rewriter/support/Files.h"
#include "rewriter/support/Git.h"
#include "rewriter/verify/Alignment.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FileSystem.h"

#include <filesystem>
#include <set>

namespace fencelint {
namespace {

namespace fs = llvm::sys::fs;

constexpr llvm::StringLiteral linkMode = "120000";
constexpr llvm::StringLiteral submoduleMode = "160000";
/// A new file larger than this that has no source file's name is data or a build product.
constexpr uint64_t maxAddedDataSize = 1 << 20;

struct TreeEntry {
  std::string mode; ///< Empty if the revision has no such file.
  std::string object;
};

llvm::Expected<llvm::StringMap<TreeEntry>> readTree(const std::string &top,
                                                    const std::string &tree) {
  auto records = gitList(top, {"ls-tree", "-r", tree});
  if (!records)
    return records.takeError();
  llvm::StringMap<TreeEntry> entries;
  for (llvm::StringRef record : *records) {
    auto [fields, name] = record.split('\t');
    entries[name] = {fields.split(' ').first.str(), fields.rsplit(' ').second.str()};
  }
  return entries;
}

/// The names that may have changed.
llvm::Expected<std::set<std::string>> candidates(const std::string &top, const std::string &tree) {
  auto changed =
      gitList(top, {"diff", "--name-only", "--no-renames", "--ignore-submodules=none", tree, "--"});
  if (!changed)
    return changed.takeError();
  auto files = gitList(top, {"ls-files", "-v", "--cached", "--others", "--exclude-standard"});
  if (!files)
    return files.takeError();
  std::set<std::string> names(changed->begin(), changed->end());
  // Any tag but H is an untracked file, or one whose changes git was told to overlook.
  for (llvm::StringRef record : *files) {
    auto [tag, name] = record.split(' ');
    bool outsideSparseCheckout = tag.equals_insensitive("S") && !fs::exists(top + "/" + name);
    if (tag != "H" && !outsideSparseCheckout)
      names.insert(name.str());
  }
  return names;
}

llvm::Error cannotRestore(llvm::StringRef path, llvm::StringRef what) {
  return llvm::createStringError("'" + displayPath(path) + "' was " + what +
                                 " that has changed; check the revision out beside the work tree "
                                 "and compare the two folders");
}

llvm::Error checkOldLink(const std::string &top, const std::string &path, const TreeEntry &old) {
  if (!hasSourceName(path) && !fs::is_directory(path))
    return llvm::Error::success();
  llvm::Expected<std::string> target = git(top, {"cat-file", "blob", old.object});
  if (!target)
    return target.takeError();
  std::error_code ignored;
  return std::filesystem::read_symlink(path, ignored) == *target ? llvm::Error::success()
                                                                 : cannotRestore(path, "a link");
}

llvm::Error addFile(const std::string &top, const std::string &name, const TreeEntry &old,
                    std::vector<FileChange> &changes) {
  FileChange change{absolutePath(name, top)};
  if (!old.mode.empty()) {
    // An unchanged file that git could not vouch for ends here too, as equal texts.
    if (llvm::Error error = git(top, {"cat-file", "--filters", "--path=" + name, old.object})
                                .moveInto(change.before))
      return error;
  } else if (uint64_t size = 0;
             !hasSourceName(name) && !fs::file_size(change.path, size) && size > maxAddedDataSize) {
    return llvm::Error::success();
  }
  if (fs::is_regular_file(change.path))
    if (llvm::Error error = readFile(change.path).moveInto(change.after))
      return error;
  if (change.before && realPath(change.path) != change.path && change.after)
    return cannotRestore(change.path, "a file, now behind a link,");
  if (change.before != change.after)
    changes.push_back(std::move(change));
  return llvm::Error::success();
}

llvm::Error addChanges(const std::string &top, const std::string &tree,
                       std::vector<FileChange> &changes);

llvm::Error addEntry(const std::string &top, const std::string &name, const TreeEntry &old,
                     std::vector<FileChange> &changes) {
  std::string path = absolutePath(llvm::StringRef(name).rtrim('/'), top);
  bool isRepository = !fs::is_symlink_file(path) && fs::exists(path + "/.git");
  if (old.mode == linkMode)
    return checkOldLink(top, path, old);
  if (old.mode == submoduleMode)
    return isRepository ? addChanges(path, old.object, changes)
                        : cannotRestore(path, "a submodule");
  // Git lists a nested repository that it does not track with a final slash.
  if (!old.mode.empty() || !isRepository || name.ends_with('/'))
    return addFile(top, name, old, changes);
  llvm::Expected<std::string> emptyTree = git(path, {"hash-object", "-t", "tree", "--stdin"});
  if (!emptyTree)
    return emptyTree.takeError();
  return addChanges(path, llvm::StringRef(*emptyTree).trim().str(), changes);
}

llvm::Error addChanges(const std::string &top, const std::string &tree,
                       std::vector<FileChange> &changes) {
  auto entries = readTree(top, tree);
  if (!entries)
    return entries.takeError();
  auto names = candidates(top, tree);
  if (!names)
    return names.takeError();
  for (const std::string &name : *names)
    if (llvm::Error error = addEntry(top, name, entries->lookup(name), changes))
      return error;
  return llvm::Error::success();
}

} // namespace

llvm::Expected<std::vector<FileChange>> changesSince(llvm::StringRef revision,
                                                     llvm::StringRef folder) {
  llvm::Expected<std::string> output = git(realPath(folder), {"rev-parse", "--show-toplevel"});
  if (!output)
    return output.takeError();
  std::string top = realPath(llvm::StringRef(*output).rtrim('\n'));

  // Two steps, because a suffix would become part of a revision such as `:/text`.
  std::string commit = revision.str();
  for (const char *suffix : {"", "^{commit}"}) {
    output = git(top, {"rev-parse", "--verify", "--quiet", "--end-of-options", commit + suffix});
    if (!output || output->starts_with('^')) {
      llvm::consumeError(output.takeError());
      return llvm::createStringError(
          "'" + revision + "' is not a commit of the git repository in '" + displayPath(top) + "'");
    }
    commit = llvm::StringRef(*output).trim().str();
  }

  std::vector<FileChange> changes;
  if (llvm::Error error = addChanges(top, commit, changes))
    return error;
  llvm::sort(changes, [](const FileChange &a, const FileChange &b) { return a.path < b.path; });
  return changes;
}

} // namespace fencelint
