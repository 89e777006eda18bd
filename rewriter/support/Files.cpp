#include "rewriter/support/Files.h"

#include "checks/core/Printable.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"

#include <filesystem>

namespace fencelint {

namespace fs = llvm::sys::fs;

llvm::Expected<std::string> readFile(llvm::StringRef path) {
  // Reading a pipe or a device might never end.
  if (fs::exists(path) && !fs::is_regular_file(path))
    return llvm::createFileError(path, llvm::createStringError("not a regular file"));
  auto buffer = llvm::MemoryBuffer::getFile(path, /*IsText=*/false,
                                            /*RequiresNullTerminator=*/false, /*IsVolatile=*/true);
  if (!buffer)
    return llvm::createFileError(path, buffer.getError());
  return (*buffer)->getBuffer().str();
}

llvm::Error writeFile(llvm::StringRef path, llvm::StringRef bytes) {
  std::string target = absolutePath(path);
  // Renaming over a device, a pipe or a dangling link would destroy it.
  if ((fs::exists(target) || fs::is_symlink_file(target)) && !fs::is_regular_file(target))
    return llvm::createFileError(path, llvm::createStringError("not a regular file"));
  target = realPath(target);
  if (std::error_code failure = fs::create_directories(llvm::sys::path::parent_path(target)))
    return llvm::createFileError(path, failure);
  llvm::ErrorOr<fs::perms> mode = fs::getPermissions(target);
  llvm::Error error = llvm::writeToOutput(target, [&](llvm::raw_ostream &out) -> llvm::Error {
    out << bytes;
    out.flush();
    // An unread stream error, such as a full disk, would abort the program.
    auto &file = static_cast<llvm::raw_fd_ostream &>(out);
    std::error_code failure = file.error();
    file.clear_error();
    return failure ? llvm::createFileError(path, failure) : llvm::Error::success();
  });
  return error || !mode ? std::move(error)
                        : llvm::errorCodeToError(fs::setPermissions(target, *mode));
}

std::string absolutePath(llvm::StringRef path, llvm::StringRef base) {
  llvm::SmallString<256> result(path);
  llvm::sys::path::make_absolute(base.empty() ? std::filesystem::current_path().string() : base,
                                 result);
  llvm::sys::path::remove_dots(result);
  return result.str().str();
}

std::string realPath(llvm::StringRef path) {
  llvm::SmallString<256> result;
  if (fs::real_path(path, result)) {
    result = absolutePath(path);
    llvm::sys::path::remove_dots(result, /*remove_dot_dot=*/true);
  }
  return result.str().str();
}

bool isWithin(llvm::StringRef path, llvm::StringRef folder) {
  return !folder.empty() && path.consume_front(folder.rtrim('/')) &&
         (path.empty() || path.front() == '/');
}

std::string displayPath(llvm::StringRef path) {
  std::string here = realPath(".");
  if (!isWithin(path, here))
    return path.str();
  llvm::StringRef relative = path.drop_front(here.size()).ltrim('/');
  return relative.empty() ? "." : relative.str();
}

std::string printablePath(llvm::StringRef path) {
  std::string shown = displayPath(path);
  return printable(shown.starts_with('/') || !llvm::StringRef(shown).contains("::") ? shown
                                                                                    : "./" + shown);
}

} // namespace fencelint
