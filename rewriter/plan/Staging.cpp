#include "rewriter/plan/Staging.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"

#include <csignal>
#include <linux/limits.h>
#include <map>
#include <set>
#include <sys/xattr.h>
#include <unistd.h>

namespace fencelint {
namespace {

namespace fs = llvm::sys::fs;

/// The process's number follows, so that another run can tell whether it is still at work.
constexpr llvm::StringLiteral prefix = ".fencelint-staged-";

using Attributes = std::map<std::string, std::string>;

std::error_code readAttributes(const std::string &path, Attributes &attributes) {
  std::string names(XATTR_LIST_MAX, '\0');
  ssize_t size = listxattr(path.c_str(), names.data(), names.size());
  if (size < 0)
    return errno == ENOTSUP ? std::error_code() : llvm::errnoAsErrorCode();
  for (llvm::StringRef name : llvm::split(llvm::StringRef(names.data(), size), '\0')) {
    if (name.empty())
      continue;
    std::string value(XATTR_SIZE_MAX, '\0');
    ssize_t length = getxattr(path.c_str(), name.str().c_str(), value.data(), value.size());
    if (length < 0)
      return llvm::errnoAsErrorCode();
    attributes[name.str()] = value.substr(0, length);
  }
  return {};
}

/// Access control lists are among them. A new file may have inherited one that the old lacks.
std::error_code copyAttributes(const std::string &from, const std::string &to) {
  Attributes wanted;
  Attributes present;
  for (std::error_code failure : {readAttributes(from, wanted), readAttributes(to, present)})
    if (failure)
      return failure;
  for (const auto &[name, value] : present)
    if (!wanted.contains(name) && removexattr(to.c_str(), name.c_str()) != 0)
      return llvm::errnoAsErrorCode();
  for (const auto &[name, value] : wanted)
    if ((!present.contains(name) || present[name] != value) &&
        setxattr(to.c_str(), name.c_str(), value.data(), value.size(), 0) != 0)
      return llvm::errnoAsErrorCode();
  return {};
}

bool isAbandoned(llvm::StringRef name) {
  pid_t process = 0;
  return name.consume_front(prefix) && !name.consumeInteger(10, process) &&
         (process == getpid() || (kill(process, 0) != 0 && errno == ESRCH));
}

} // namespace

llvm::StringRef whyIrreplaceable(const std::string &path) {
  // Writing in place would keep the links, but the other names may belong to another project.
  fs::file_status status;
  return !fs::status(path, status) && status.getLinkCount() > 1 ? "has other hard links" : "";
}

std::error_code stageBeside(const std::string &path, llvm::StringRef text, std::string &staged) {
  fs::file_status original;
  if (std::error_code failure = fs::status(path, original))
    return failure;
  if (std::error_code failure = fs::access(path, fs::AccessMode::Write))
    return failure;
  std::string name =
      (llvm::sys::path::parent_path(path) + "/" + prefix + llvm::Twine(getpid()) + "-XXXXXX").str();
  int descriptor = mkstemp(name.data());
  if (descriptor < 0)
    return llvm::errnoAsErrorCode();
  staged = name;

  llvm::raw_fd_ostream out(descriptor, /*shouldClose=*/true);
  out << text;
  out.flush();
  // Only root may give a file away; anyone else's edit makes it theirs, as with any editor.
  if (fs::changeFileOwnership(descriptor, original.getUser(), original.getGroup()))
    std::ignore = fs::changeFileOwnership(descriptor, geteuid(), original.getGroup());
  std::error_code failure = copyAttributes(path, staged);
  if (!failure)
    failure = fs::setPermissions(descriptor, original.permissions());
  if (fsync(descriptor) != 0)
    failure = llvm::errnoAsErrorCode();
  out.close();
  failure = out.error() ? out.error() : failure;
  out.clear_error();
  return failure;
}

void removeAbandonedStaging(llvm::ArrayRef<std::string> files) {
  std::set<llvm::StringRef> folders;
  for (llvm::StringRef file : files)
    folders.insert(llvm::sys::path::parent_path(file));
  for (llvm::StringRef folder : folders) {
    std::error_code failure;
    for (fs::directory_iterator entry(folder, failure), end; !failure && entry != end;
         entry.increment(failure))
      if (isAbandoned(llvm::sys::path::filename(entry->path())))
        std::ignore = fs::remove(entry->path());
  }
}

} // namespace fencelint
