#include "rewriter/commands/Database.h"

#include "rewriter/commands/CommandLine.h"
#include "rewriter/support/Files.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Path.h"

namespace fencelint {
namespace {

namespace fs = llvm::sys::fs;
namespace json = llvm::json;
using llvm::sys::path::parent_path;

/// LLVM's parser recurses, so deep nesting would overflow the stack. A database nests three deep.
bool nestsTooDeeply(llvm::StringRef text) {
  int depth = 0;
  bool quoted = false;
  for (size_t at = 0; at < text.size(); ++at) {
    char next = text[at];
    if (next == '\\')
      ++at;
    else if (next == '"')
      quoted = !quoted;
    else if (!quoted)
      depth += (next == '[' || next == '{') - (next == ']' || next == '}');
    if (depth > 64)
      return true;
  }
  return false;
}

llvm::Expected<DatabaseEntry> readEntry(const json::Value &value, llvm::StringRef databaseFolder) {
  const json::Object *object = value.getAsObject();
  if (!object || !object->getString("directory") || !object->getString("file"))
    return llvm::createStringError(R"(needs a "directory" and a "file")");
  std::vector<std::string> words;
  if (const json::Value *arguments = object->get("arguments")) {
    json::Path::Root root;
    if (!json::fromJSON(*arguments, words, root))
      return llvm::createStringError(R"(has "arguments" that are not a list of strings)");
  } else {
    words = splitWords(object->getString("command").value_or(""));
  }
  DatabaseEntry entry{.directory = absolutePath(*object->getString("directory"), databaseFolder),
                      .words = withoutLaunchers(words)};
  entry.file = absolutePath(*object->getString("file"), entry.directory);
  if (entry.words.empty())
    return llvm::createStringError(R"(needs a "command" or "arguments")");
  return entry;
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
  for (const json::Value &value : *root->getAsArray()) {
    llvm::Expected<DatabaseEntry> entry = readEntry(value, databaseFolder);
    if (!entry)
      return llvm::createStringError("entry " + llvm::Twine(entries.size() + 1) + " " +
                                     llvm::toString(entry.takeError()));
    entries.push_back(std::move(*entry));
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
