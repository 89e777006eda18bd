#include "rewriter/compdb/Database.h"

#include "checks/core/ByteOrderMark.h"
#include "rewriter/compdb/CommandLine.h"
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

void readAssignments(llvm::ArrayRef<std::string> words,
                     std::map<std::string, std::string> &variables) {
  for (llvm::StringRef word : words)
    if (word.contains('='))
      variables[word.split('=').first.str()] = word.split('=').second;
}

llvm::Expected<std::optional<DatabaseEntry>> readEntry(const json::Value &value,
                                                       llvm::StringRef databaseFolder) {
  const json::Object *object = value.getAsObject();
  if (!object || !object->getString("directory") || !object->getString("file"))
    return llvm::createStringError(R"(needs a "directory" and a "file")");
  std::vector<std::string> words;
  if (const json::Value *arguments = object->get("arguments")) {
    json::Path::Root root;
    if (!json::fromJSON(*arguments, words, root))
      return llvm::createStringError(R"(has "arguments" that are not a list of strings)");
  } else if (std::optional<llvm::StringRef> command = object->getString("command")) {
    words = splitShellWords(*command);
  } else {
    return llvm::createStringError(R"(needs a "command" or "arguments")");
  }
  return entryFor(absolutePath(*object->getString("directory"), databaseFolder),
                  *object->getString("file"), words);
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
    llvm::Expected<std::optional<DatabaseEntry>> entry = readEntry(value, databaseFolder);
    if (!entry)
      return llvm::createStringError("entry " + llvm::Twine(index + 1) + " " +
                                     llvm::toString(entry.takeError()));
    if (*entry)
      entries.push_back(std::move(**entry));
  }
  return entries;
}

} // namespace

std::optional<DatabaseEntry> entryFor(llvm::StringRef directory, llvm::StringRef file,
                                      llvm::ArrayRef<std::string> command) {
  if (command.size() == 3 && command[0].ends_with("sh") && command[1].starts_with("-") &&
      command[1].ends_with("c"))
    return entryFor(directory, file, splitShellWords(command[2]));
  std::optional<DatabaseEntry> first;
  std::map<std::string, std::string> exported;
  for (std::string folder = directory.str(); !command.empty();) {
    llvm::ArrayRef<std::string> step =
        command.take_while([](auto &word) { return word != "&&" && word != ";"; });
    command = command.drop_front(std::min(step.size() + 1, command.size()));
    if (step.size() == 2 && step.front() == "cd") {
      folder = absolutePath(step.back(), folder);
      continue;
    }
    if (!step.empty() && step.front() == "export") {
      readAssignments(step, exported);
      continue;
    }
    DatabaseEntry entry{folder, absolutePath(file, directory), withoutLaunchers(step), exported};
    if (entry.words.empty())
      continue;
    readAssignments(step.drop_back(entry.words.size()), entry.variables);
    if (llvm::any_of(entry.words, [&](llvm::StringRef word) {
          return word.ends_with(llvm::sys::path::filename(file));
        }))
      return entry;
    if (!first)
      first = std::move(entry);
  }
  return first;
}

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
