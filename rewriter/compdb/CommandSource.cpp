#include "rewriter/compdb/CommandSource.h"

#include "rewriter/compdb/Database.h"
#include "rewriter/compdb/EntryTranslator.h"
#include "rewriter/compdb/IncludeFolders.h"
#include "rewriter/compdb/OwnDeclarations.h"
#include "rewriter/support/Files.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <map>
#include <optional>

#include <set>

namespace fencelint {
namespace {

namespace path = llvm::sys::path;
using Words = std::vector<std::string>;

/// The value of the last `--cuda-path=`, or nothing.
std::string cudaPathIn(llvm::ArrayRef<std::string> flags, llvm::StringRef directory) {
  for (llvm::StringRef flag : llvm::reverse(flags))
    if (flag.consume_front("--cuda-path="))
      return flag == noToolkit ? flag.str() : absolutePath(flag, directory);
  return "";
}

std::string compilerHint(llvm::ArrayRef<DatabaseEntry> entries) {
  for (const DatabaseEntry &entry : entries) {
    if (compilerKindOf(entry) == CompilerKind::Nvcc)
      return compilerOf(entry);
    if (std::string root = cudaPathIn(entry.words, entry.directory); !root.empty())
      return root + "/bin/nvcc";
  }
  return "";
}

bool isCuda(const CompileCommand &command) { return command.driver != Driver::Host; }

/// The database that the options name or imply, or nothing.
std::string chooseDatabase(const CommandOptions &options) {
  if (!options.buildPath.empty() || options.hasFlagSeparator)
    return options.buildPath;
  return findDatabase(options.paths.empty() ? realPath(".") : options.paths.front());
}

bool namesIncludeFolder(llvm::StringRef flag) {
  return flag.starts_with("-I") || flag.starts_with("-isystem") || flag.starts_with("-iquote") ||
         flag.starts_with("-idirafter");
}

/// Where files that came with the code may lie.
Words projectFoldersOf(const CommandOptions &options) {
  Words folders = {realPath(".")};
  for (const std::string &given : options.paths)
    folders.push_back(llvm::sys::fs::is_directory(given) ? given : path::parent_path(given).str());
  return folders;
}

/// Higher is nearer: the folders shared, then a like name, then few folders apart.
std::tuple<long, bool, long> nearness(llvm::StringRef file, llvm::StringRef other) {
  auto [left, right] = std::ranges::mismatch(file, other);
  return {std::count(file.begin(), left, '/'), path::stem(file) == path::stem(other),
          -std::count(right, other.end(), '/')};
}

} // namespace

llvm::Expected<CommandSource> CommandSource::load(const CommandOptions &options) {
  std::string database = chooseDatabase(options);
  llvm::Expected<std::vector<DatabaseEntry>> entries =
      database.empty() ? std::vector<DatabaseEntry>() : readDatabase(database);
  if (!entries)
    return entries.takeError();
  llvm::Expected<CommandSource> source = fromEntries(*entries, options);
  if (source && !database.empty())
    source->database = realPath(
        llvm::sys::fs::is_directory(database) ? database + "/compile_commands.json" : database);
  return source;
}

llvm::Expected<CommandSource> CommandSource::fromEntries(llvm::ArrayRef<DatabaseEntry> entries,
                                                         const CommandOptions &options) {
  std::string cudaPath =
      options.cudaPath.empty() ? cudaPathIn(options.flags, "") : options.cudaPath;
  CommandSource source;
  if (llvm::Error failure = findToolchain(cudaPath, compilerHint(entries)).moveInto(source.tools))
    return failure;

  EntryTranslator translator{source.tools, options.flags, projectFoldersOf(options),
                             !cudaPath.empty()};
  std::multimap<std::string, CompileCommand> byFile;
  // A step with several sources may be listed once for each.
  std::set<std::reference_wrapper<const DatabaseEntry>, std::less<DatabaseEntry>> seen;
  for (const DatabaseEntry &entry : llvm::make_filter_range(entries, isCompilation)) {
    if (!seen.insert(entry).second)
      continue;
    if (std::optional<CompileCommand> command = translator.translate(entry))
      byFile.emplace(entry.file, std::move(*command));
    else
      source.otherFiles.push_back(entry.file);
  }
  for (auto &[file, command] : byFile) {
    source.realFiles.push_back(realPath(file));
    source.commands.push_back(std::move(command));
  }
  if (cudaPath.empty() && usesOwnDeclarations(source.tools))
    source.problems.emplace_back("found no CUDA toolkit, so using fencelint's own declarations of "
                                 "CUDA; --cuda-path=none silences this");

  if (llvm::Error failure = translator.defaultCommand().moveInto(source.defaults))
    return failure;
  if (llvm::none_of(source.commands, isCuda) &&
      llvm::none_of(source.defaults.parseFlags, namesIncludeFolder))
    source.defaults = llvm::cantFail(translator.defaultCommand(
        guessIncludeFlags(options.paths.empty() ? Words{realPath(".")} : options.paths,
                          options.ownership, source.tools)));
  return source;
}

const CompileCommand *
CommandSource::nearest(llvm::StringRef file,
                       llvm::function_ref<bool(const CompileCommand &)> isWanted) const {
  std::string real = realPath(file);
  const CompileCommand *found = nullptr;
  std::tuple<long, bool, long> best{-1, false, 0};
  for (const auto &[command, realFile] : llvm::zip(commands, realFiles)) {
    if (auto score = nearness(real, realFile); score > best && isWanted(command)) {
      best = score;
      found = &command;
    }
  }
  return found;
}

CompileCommand CommandSource::inferred(llvm::StringRef file) const {
  const CompileCommand *neighbour = nearest(file, isCuda);
  CompileCommand command = neighbour ? *neighbour : defaults;
  command.file = absolutePath(file);
  return command;
}

CompileCommand CommandSource::inferredForHost(llvm::StringRef file) const {
  bool isC = file.ends_with(".c");
  const CompileCommand *neighbour = nearest(file, [&](const CompileCommand &command) {
    return !isCuda(command) && command.file.ends_with(".c") == isC;
  });
  CompileCommand command =
      neighbour ? *neighbour
                : asHostCommand(inferred(file), isC ? Language::C : Language::Cxx, tools);
  command.file = absolutePath(file);
  return command;
}

} // namespace fencelint
