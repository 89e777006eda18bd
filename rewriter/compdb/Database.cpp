#include "rewriter/compdb/Database.h"

#include "checks/core/ByteOrderMark.h"
#include "rewriter/compdb/ShellCommand.h"
#include "rewriter/support/Files.h"
#include "rewriter/support/JsonDepth.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Path.h"

namespace fencelint {
namespace {

namespace fs = llvm::sys::fs;
namespace json = llvm::json;
using llvm::sys::path::parent_path;

llvm::Expected<std::vector<DatabaseEntry>> readEntry(const json::Value &value,
                                                     llvm::StringRef databaseFolder) {
  const json::Object *object = value.getAsObject();
  if (!object || !object->getString("directory") || !object->getString("file"))
    return llvm::createStringError(R"(needs a "directory" and a "file")");
  std::string directory = absolutePath(*object->getString("directory"), databaseFolder);
  if (const json::Value *arguments = object->get("arguments")) {
    std::vector<std::string> words;
    json::Path::Root root;
    if (!json::fromJSON(*arguments, words, root))
      return llvm::createStringError(R"(has "arguments" that are not a list of strings)");
    return entriesFor(directory, *object->getString("file"), words);
  }
  if (std::optional<llvm::StringRef> command = object->getString("command"))
    return entriesForScript(directory, *object->getString("file"), *command);
  return llvm::createStringError(R"(needs a "command" or "arguments")");
}

llvm::Expected<std::vector<DatabaseEntry>> readEntries(llvm::StringRef text,
                                                       llvm::StringRef databaseFolder) {
  if (nestsTooDeeply(text))
    return llvm::createStringError("it nests too deeply");
  llvm::Expected<json::Value> root = json::parse(text);
  if (!root)
    return root.takeError();
  if (!root->getAsArray())
    return llvm::createStringError("it is not a list of commands");
  std::vector<DatabaseEntry> entries;
  for (auto [index, value] : llvm::enumerate(*root->getAsArray())) {
    llvm::Expected<std::vector<DatabaseEntry>> entry = readEntry(value, databaseFolder);
    if (!entry)
      return llvm::createStringError("entry " + llvm::Twine(index + 1) + " " +
                                     llvm::toString(entry.takeError()));
    llvm::move(*entry, std::back_inserter(entries));
  }
  return entries;
}

} // namespace

std::string findDatabase(llvm::StringRef start) {
  for (llvm::StringRef folder = start; !folder.empty(); folder = parent_path(folder))
    for (const char *name : {"compile_commands.json", "build/compile_commands.json"})
      if (std::string path = absolutePath(name, folder); fs::is_regular_file(path))
        return path;
  return "";
}

llvm::Expected<std::vector<DatabaseEntry>> readDatabase(llvm::StringRef fileOrFolder) {
  std::string path = absolutePath(fileOrFolder);
  if (fs::is_directory(path))
    path = absolutePath("compile_commands.json", path);
  if (!fs::exists(path))
    return llvm::createStringError("no compilation database at '" + displayPath(path) +
                                   "'; CMake writes one with -DCMAKE_EXPORT_COMPILE_COMMANDS=ON");
  llvm::Expected<std::string> text = readFile(path);
  if (!text)
    return text.takeError();
  auto entries = readEntries(withoutByteOrderMark(*text), parent_path(realPath(path)));
  if (!entries)
    return llvm::createStringError("'" + displayPath(path) + "' is not a compilation database: " +
                                   llvm::toString(entries.takeError()));
  return entries;
}

} // namespace fencelint
