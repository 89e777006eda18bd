#include "rewriter/verify/Mirror.h"

#include "checks/core/ByteOrderMark.h"
#include "rewriter/diff/LineDiff.h"
#include "rewriter/support/Files.h"
#include "rewriter/verify/Alignment.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

#include <filesystem>

namespace fencelint {
namespace {

namespace fs = std::filesystem;
using llvm::sys::path::filename;
using llvm::sys::path::parent_path;

std::optional<std::string> textOnDisk(llvm::StringRef path) {
  return llvm::expectedToStdOptional(readFile(path));
}

llvm::Error errorFor(llvm::StringRef path, std::error_code failure) {
  return failure ? llvm::createFileError(path, failure) : llvm::Error::success();
}

} // namespace

llvm::Expected<Mirror> Mirror::create(std::string root, const StagedFiles &files) {
  Mirror mirror(std::move(root));
  // Removals go first: a file may take the place of a folder, or a folder that of a file.
  for (bool exists : {false, true})
    for (const auto &[path, text] : files) {
      if (text.has_value() != exists)
        continue;
      std::optional<std::string> onDisk = textOnDisk(path);
      if (text != onDisk)
        mirror.unlikeDisk.insert(path);
      if (exists != onDisk.has_value())
        mirror.oneSidedNames.insert(filename(path));
      std::error_code ignored;
      if (text == onDisk && fs::is_symlink(path, ignored))
        continue;
      if (llvm::Error error = mirror.stage(path, text))
        return error;
    }
  return mirror;
}

std::string Mirror::outside(llvm::StringRef text) const {
  llvm::SmallVector<llvm::StringRef> parts;
  text.split(parts, top);
  return llvm::join(parts, "");
}

llvm::Error Mirror::open(llvm::StringRef folder) {
  if (openFolders.contains(folder))
    return llvm::Error::success();
  if (folder != "/")
    if (llvm::Error error = open(parent_path(folder)))
      return error;
  // Every folder above is now the mirror's own, so nothing here can touch the disk's files.
  std::error_code failure;
  if (folder != "/")
    fs::remove(inside(folder), failure);
  if (!failure)
    fs::create_directory(inside(folder), failure);
  if (failure)
    return errorFor(inside(folder), failure);
  openFolders.insert(folder);

  // A folder that is gone or may not be listed has no entries to link.
  for (fs::directory_iterator entry(folder.str(), failure), end; !failure && entry != end;
       entry.increment(failure))
    if (llvm::Error error = link(entry->path().string()))
      return error;
  return llvm::Error::success();
}

llvm::Error Mirror::link(llvm::StringRef path) {
  std::error_code failure;
  fs::path target = fs::read_symlink(path.str(), failure);
  if (failure)
    target = path.str();
  else if (fs::exists(path.str(), failure))
    target = inside(realPath(path));
  else if (target.is_absolute())
    target = inside(target.string());
  fs::create_symlink(target, inside(path), failure);
  return errorFor(inside(path), failure == std::errc::file_exists ? std::error_code() : failure);
}

llvm::Error Mirror::openWayTo(llvm::StringRef path) {
  for (llvm::StringRef step = path; step.size() > 1; step = parent_path(step)) {
    std::string folder = realPath(parent_path(step));
    std::error_code ignored;
    if (!fs::is_directory(folder, ignored) || ownFiles.contains(folder))
      continue;
    if (llvm::Error error = open(folder))
      return error;
    std::string entry = absolutePath(filename(step), folder);
    if (filename(step) != ".." && !ownFiles.contains(entry))
      if (llvm::Error error = link(entry))
        return error;
  }
  return llvm::Error::success();
}

llvm::Error Mirror::stage(llvm::StringRef path, const std::optional<std::string> &text) {
  if (llvm::Error error = open(parent_path(path)))
    return error;
  ownFiles.insert(path);
  std::error_code failure;
  fs::remove_all(inside(path), failure);
  if (failure || !text)
    return errorFor(inside(path), failure);
  if (llvm::Error error =
          writeFile(inside(path), hasSourceName(path) ? withIncludesRedirected(*text) : *text))
    return error;
  // To GCC's `#pragma once`, files are the same if they have the same text and time.
  fs::file_time_type time = fs::last_write_time(path.str(), failure);
  if (!failure)
    fs::last_write_time(inside(path), time, failure);
  return llvm::Error::success();
}

/// Unity builds and CMake's precompiled headers include by absolute path.
std::string Mirror::withIncludesRedirected(llvm::StringRef text) const {
  std::string result;
  for (llvm::StringRef line : splitLines(text)) {
    llvm::StringRef rest = line;
    auto take = [&](llvm::StringRef word) {
      rest = rest.ltrim();
      return rest.consume_front(word);
    };
    take(byteOrderMark);
    if (take("#") && take("include") && (take("\"") || take("<")) && rest.starts_with("/"))
      result += line.drop_back(rest.size()).str() + inside(rest);
    else
      result += line;
  }
  return result;
}

std::optional<std::string> Mirror::staleFile(llvm::ArrayRef<std::string> filesRead) const {
  for (const std::string &file : filesRead)
    if (std::string real = realPath(file); unlikeDisk.contains(real))
      return real;
  return std::nullopt;
}

bool Mirror::mayHaveMissedFile(llvm::ArrayRef<std::string> filesRead) const {
  return !oneSidedNames.empty() && llvm::any_of(filesRead, [&](const std::string &file) {
    if (isWithin(realPath(file), top))
      return false;
    std::string text = textOnDisk(file).value_or("");
    for (size_t end = text.find_first_of("\">"); end != std::string::npos;
         end = text.find_first_of("\">", end + 1)) {
      llvm::StringRef head = llvm::StringRef(text).take_front(end);
      if (oneSidedNames.contains(head.substr(head.find_last_of("\"<>/\n") + 1)))
        return true;
    }
    return false;
  });
}

llvm::Error Mirror::absorb(llvm::StringRef fileRead) {
  std::string path = outside(fileRead);
  if (llvm::Error error = openWayTo(path))
    return error;
  std::string real = realPath(path);
  if (ownFiles.contains(real))
    return llvm::Error::success();
  std::optional<std::string> text = textOnDisk(real);
  return text ? stage(real, text) : llvm::Error::success();
}

} // namespace fencelint
