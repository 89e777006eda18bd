#include "rewriter/commands/CommandSource.h"

#include "rewriter/commands/Architectures.h"
#include "rewriter/commands/Database.h"
#include "rewriter/commands/FlagTranslator.h"
#include "rewriter/commands/IncludeFolders.h"
#include "rewriter/commands/OwnDeclarations.h"
#include "rewriter/support/Files.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <map>
#include <optional>

namespace fencelint {
namespace {

namespace path = llvm::sys::path;
using Source = FlagTranslator::Source;
using Words = std::vector<std::string>;

enum class Language { Cuda, Cxx, C, Other };

bool isNvcc(const DatabaseEntry &entry) { return path::stem(entry.words.front()) == "nvcc"; }

bool isKokkosWrapper(const DatabaseEntry &entry) {
  return path::filename(entry.words.front()) == "nvcc_wrapper" &&
         !llvm::is_contained(entry.words, "--host-only");
}

/// The entry's compiler, as a path or as a name to look up on PATH.
std::string compilerOf(const DatabaseEntry &entry) {
  llvm::StringRef name = entry.words.front();
  return name.contains('/') ? absolutePath(name, entry.directory) : name.str();
}

/// The entry's flags. Bazel's wrapper spells nvcc's `--name` as `-nvcc_options=name`.
Words flagsOf(const DatabaseEntry &entry) {
  Words flags;
  for (size_t at = 1; at < entry.words.size(); ++at) {
    llvm::StringRef word = entry.words[at];
    if (word == "-nvcc_options" && at + 1 < entry.words.size())
      flags.push_back("--" + entry.words[++at]);
    else
      flags.push_back(word.consume_front("-nvcc_options=") ? "--" + word.str() : word.str());
  }
  return flags;
}

Language languageOf(const DatabaseEntry &entry, llvm::StringRef named) {
  llvm::StringRef name = named.empty() ? path::extension(entry.file).substr(1) : named;
  Language language = llvm::StringSwitch<Language>(name)
                          .Cases({"cu", "cuda"}, Language::Cuda)
                          .Cases({"c++", "cc", "cpp", "cxx", "C"}, Language::Cxx)
                          .Case("c", Language::C)
                          .Default(Language::Other);
  if (language == Language::C && named.empty() &&
      path::filename(entry.words.front()).contains("++"))
    return Language::Cxx;
  return language == Language::Cxx && isKokkosWrapper(entry) ? Language::Cuda : language;
}

/// The value of the last `--cuda-path=`, or nothing.
std::string cudaPathIn(llvm::ArrayRef<std::string> flags, llvm::StringRef directory) {
  for (llvm::StringRef flag : llvm::reverse(flags))
    if (flag.consume_front("--cuda-path="))
      return flag == noToolkit ? flag.str() : absolutePath(flag, directory);
  return "";
}

std::string compilerHint(llvm::ArrayRef<DatabaseEntry> entries) {
  for (const DatabaseEntry &entry : entries) {
    if (isNvcc(entry))
      return compilerOf(entry);
    if (std::string root = cudaPathIn(entry.words, entry.directory); !root.empty())
      return root + "/bin/nvcc";
  }
  return "";
}

void completeHostCommand(CompileCommand &command, Language language, bool byNvcc,
                         const Toolchain &toolchain) {
  // The user's flags go to C and C++ files alike, but a standard suits only one of them.
  std::erase_if(command.parseFlags, [&](llvm::StringRef flag) {
    return flag.starts_with("-std=") && flag.contains("++") != (language == Language::Cxx);
  });
  command.parseFlags.insert(command.parseFlags.begin(),
                            {"-x", language == Language::C ? "c" : "c++"});
  // A host compiler is given the toolkit's folder, for which our declarations stand in.
  if (!byNvcc && !usesOwnDeclarations(toolchain))
    return;
  if (byNvcc)
    command.parseFlags.emplace_back("-D__NVCC__");
  for (const std::string &folder : toolchain.cudaIncludeDirs)
    if (folder != "/usr/include")
      llvm::append_values(command.parseFlags, "-isystem", folder);
}

/// Turns a database's entries into commands.
struct EntryTranslator {
  const Toolchain &toolchain;
  llvm::ArrayRef<std::string> userFlags;
  bool toolkitIsChosen = false;
  Words warnings;

  FlagTranslator read(const DatabaseEntry &entry, Source source) const {
    FlagTranslator flags(toolchain);
    flags.read(flagsOf(entry), source, entry.directory);
    return flags;
  }

  std::string nvccFor(const DatabaseEntry &entry) const {
    std::string own = compilerOf(entry);
    bool usable = isNvcc(entry) && path::is_absolute(own) && llvm::sys::fs::can_execute(own);
    return usable && !toolkitIsChosen ? own : toolchain.nvcc;
  }

  std::optional<CompileCommand> translate(const DatabaseEntry &entry) {
    Language language = languageOf(entry, read(entry, Source::Nvcc).language());
    if (language == Language::Other)
      return std::nullopt;
    CompileCommand command{entry.directory, entry.file, Driver::Host, compilerOf(entry)};
    Source source = isNvcc(entry) ? Source::Nvcc : Source::Host;
    if (language == Language::Cuda) {
      bool byClang = path::filename(entry.words.front()).contains("clang");
      command.driver = byClang ? Driver::ClangCuda : Driver::Nvcc;
      source = byClang ? Source::Clang : Source::Nvcc;
    }
    FlagTranslator flags = read(entry, source);
    flags.read(userFlags, Source::User, absolutePath("."));
    flags.fill(command);
    llvm::append_range(warnings, flags.warnings());

    if (command.driver == Driver::Host)
      completeHostCommand(command, language, isNvcc(entry), toolchain);
    else if (command.architectures.empty())
      command.architectures = {command.driver == Driver::Nvcc ? nvccDefaultArchitecture(toolchain)
                                                              : "sm_52"};
    if (command.driver == Driver::Nvcc)
      command.compiler = nvccFor(entry);
    return command;
  }
};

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

/// The user's flags on the defaults, for no file yet.
llvm::Expected<CompileCommand> defaultCommand(const CommandOptions &options,
                                              const Toolchain &toolchain, bool guessIncludes) {
  CompileCommand command{.directory = absolutePath("."), .compiler = toolchain.nvcc};
  FlagTranslator flags(toolchain);
  // Clang always allows what these do, so without them code could parse and yet not be verified.
  if (options.flags.empty())
    flags.read({"--extended-lambda", "--expt-relaxed-constexpr"}, Source::Nvcc, command.directory);
  flags.read(options.flags, Source::User, command.directory);
  if (!flags.mistake().empty())
    return llvm::createStringError(flags.mistake());
  flags.fill(command);
  if (guessIncludes && llvm::none_of(command.parseFlags, namesIncludeFolder)) {
    Words paths = options.paths.empty() ? Words{realPath(".")} : options.paths;
    flags.read(guessIncludeFlags(paths, toolchain), Source::Clang, command.directory);
    flags.fill(command);
  }
  if (command.architectures.empty())
    command.architectures = {modernArchitecture};
  return command;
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

  EntryTranslator translator{source.tools, options.flags, !cudaPath.empty()};
  std::multimap<std::string, CompileCommand> byFile;
  for (const DatabaseEntry &entry : entries)
    if (std::optional<CompileCommand> command = translator.translate(entry))
      byFile.emplace(entry.file, std::move(*command));
  for (auto &[file, command] : byFile)
    source.commands.push_back(std::move(command));
  source.problems = std::move(translator.warnings);
  if (cudaPath.empty() && usesOwnDeclarations(source.tools))
    source.problems.emplace_back("found no CUDA toolkit, so using fencelint's own declarations of "
                                 "CUDA; --cuda-path=none silences this");
  llvm::sort(source.problems);
  source.problems.erase(llvm::unique(source.problems), source.problems.end());
  for (const CompileCommand &command : source.commands)
    source.realFiles.push_back(command.driver == Driver::Host ? "" : realPath(command.file));

  bool knowsNoCuda = llvm::all_of(source.realFiles, std::mem_fn(&std::string::empty));
  if (llvm::Error failure =
          defaultCommand(options, source.tools, knowsNoCuda).moveInto(source.defaults))
    return failure;
  return source;
}

CompileCommand CommandSource::inferred(llvm::StringRef file) const {
  std::string real = realPath(file);
  const CompileCommand *nearest = &defaults;
  std::tuple<long, bool, long> best{-1, false, 0};
  for (const auto &[command, realFile] : llvm::zip(commands, realFiles)) {
    if (realFile.empty())
      continue;
    if (auto score = nearness(real, realFile); score > best) {
      best = score;
      nearest = &command;
    }
  }
  CompileCommand command = *nearest;
  command.file = absolutePath(file);
  return command;
}

} // namespace fencelint
