#include "rewriter/compdb/EntryTranslator.h"

#include "checks/source/Dialect.h"
#include "rewriter/compdb/Architectures.h"
#include "rewriter/compdb/CommandLine.h"
#include "rewriter/compdb/DefaultDialect.h"
#include "rewriter/compdb/FlagTranslator.h"
#include "rewriter/compdb/OwnDeclarations.h"
#include "rewriter/support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"

namespace fencelint {
namespace {

using Source = FlagTranslator::Source;

std::string variable(const DatabaseEntry &entry, const std::string &name) {
  auto own = entry.variables.find(name);
  return own == entry.variables.end() ? llvm::sys::Process::GetEnv(name).value_or("") : own->second;
}

void readVariable(FlagTranslator &flags, const DatabaseEntry &entry, const char *name) {
  flags.read(splitShellWords(variable(entry, name)), Source::Nvcc, entry.directory);
}

/// What a command sets for its own compiler becomes flags, since our compilers do not inherit it.
void readOwnVariables(FlagTranslator &flags, const DatabaseEntry &entry, bool byNvcc) {
  for (const auto &[name, value] : entry.variables) {
    if (name == "NVCC_CCBIN" && byNvcc && flags.hostCompiler().empty())
      flags.read({"-ccbin", value}, Source::Nvcc, entry.directory);
    if (name == "CPATH" || name == "CPLUS_INCLUDE_PATH")
      for (llvm::StringRef folder : llvm::split(value, ':'))
        if (!folder.empty() && !folder.starts_with("$"))
          flags.read({name == "CPATH" ? "-I" : "-isystem", folder.str()}, Source::Clang,
                     entry.directory);
  }
}

std::string hostCompilerOfNvcc(const FlagTranslator &flags, const DatabaseEntry &entry) {
  if (!flags.hostCompiler().empty())
    return flags.hostCompiler();
  std::string named = variable(entry, "NVCC_CCBIN");
  return named.empty() ? "gcc" : named;
}

void completeHostCommand(CompileCommand &command, Language language, bool seesToolkit,
                         const Toolchain &toolchain) {
  // The user's flags go to C and C++ files alike, but a standard suits only one of them.
  std::erase_if(command.parseFlags, [&](llvm::StringRef flag) {
    return flag.starts_with("-std=") && flag.contains("++") != (language == Language::Cxx);
  });
  command.parseFlags.insert(command.parseFlags.begin(),
                            {"-x", language == Language::C ? "c" : "c++"});
  // A host compiler is given the toolkit's folder, for which our declarations stand in.
  if (!seesToolkit && !usesOwnDeclarations(toolchain))
    return;
  for (const std::string &folder : toolchain.cudaIncludeDirs)
    if (folder != "/usr/include")
      llvm::append_values(command.parseFlags, "-isystem", folder);
}

} // namespace

std::string EntryTranslator::nvccFor(const DatabaseEntry &entry) const {
  std::string own = compilerOf(entry);
  bool usable = compilerKindOf(entry) == CompilerKind::Nvcc && llvm::sys::path::is_absolute(own) &&
                llvm::sys::fs::can_execute(own);
  return usable && !toolkitIsChosen ? own : toolchain.nvcc;
}

void EntryTranslator::addDefaultStandard(CompileCommand &command,
                                         const std::string &compiler) const {
  if (llvm::any_of(command.parseFlags, [](llvm::StringRef flag) {
        return flag.starts_with("-std=") && flag.contains("++");
      }))
    return;
  std::optional<std::string> standard = defaultStandardOf(compiler, projectFolders);
  if (!standard)
    command.parseFlags.push_back("-D" + source::unknownDialectMacro.str());
  else if (standard != parsersStandard)
    command.parseFlags.push_back("-std=" + *standard);
}

std::optional<CompileCommand> EntryTranslator::translate(const DatabaseEntry &entry) const {
  CompilerKind kind = compilerKindOf(entry);
  auto read = [&](Source source, bool byNvcc) {
    FlagTranslator flags(toolchain);
    if (byNvcc)
      readVariable(flags, entry, nvccPrependVariable);
    flags.read(flagsOf(entry), source, entry.directory);
    if (byNvcc)
      readVariable(flags, entry, nvccAppendVariable);
    return flags;
  };
  bool byNvcc = kind == CompilerKind::Nvcc;
  std::string named = read(Source::Nvcc, byNvcc).language();
  Language language = languageOf(entry, named);
  if (language == Language::Other)
    return std::nullopt;

  CompileCommand command{entry.directory, entry.file, Driver::Host, compilerOf(entry)};
  command.isHip = compilesHip(entry, named);
  Source source = byNvcc ? Source::Nvcc : Source::Host;
  if (language == Language::Cuda) {
    byNvcc |= kind == CompilerKind::NvccWrapper;
    bool byClang = kind == CompilerKind::Clang && !command.isHip;
    command.driver = byClang ? Driver::ClangCuda : Driver::Nvcc;
    source = byClang ? Source::Clang : Source::Nvcc;
  }

  if (command.isHip || kind == CompilerKind::OtherForGpus ||
      (language == Language::Cuda && kind == CompilerKind::Other))
    command.otherCompiler = llvm::sys::path::filename(entry.words.front());
  FlagTranslator flags = read(source, byNvcc);
  flags.read(userFlags, Source::User, absolutePath("."));
  readOwnVariables(flags, entry, byNvcc);
  flags.fill(command);
  if (!entry.unfollowed.empty())
    command.problem = "its command has '" + entry.unfollowed + "', which only a shell could follow";
  if (language != Language::C)
    addDefaultStandard(command, byNvcc ? hostCompilerOfNvcc(flags, entry) : compilerOf(entry));

  if (command.driver == Driver::Host) {
    if (byNvcc)
      command.parseFlags.emplace_back("-D__NVCC__");
    completeHostCommand(command, language, byNvcc, toolchain);
  } else if (command.architectures.empty()) {
    command.architectures = {command.driver == Driver::Nvcc ? nvccDefaultArchitecture(toolchain)
                                                            : "sm_52"};
  }
  if (command.driver == Driver::Nvcc)
    command.compiler = nvccFor(entry);
  return command;
}

llvm::Expected<CompileCommand>
EntryTranslator::defaultCommand(llvm::ArrayRef<std::string> more) const {
  DatabaseEntry entry{.directory = absolutePath(".")};
  FlagTranslator flags(toolchain);
  readVariable(flags, entry, nvccPrependVariable);
  // Clang always allows what these do, so without them code could parse and yet not be verified.
  if (userFlags.empty())
    flags.read({"--extended-lambda", "--expt-relaxed-constexpr"}, Source::Nvcc, entry.directory);
  flags.read(userFlags, Source::User, entry.directory);
  if (!flags.mistake().empty())
    return llvm::createStringError(flags.mistake());
  readVariable(flags, entry, nvccAppendVariable);
  flags.read(more, Source::Clang, entry.directory);

  CompileCommand command{.directory = entry.directory, .compiler = toolchain.nvcc};
  flags.fill(command);
  addDefaultStandard(command, hostCompilerOfNvcc(flags, entry));
  if (command.architectures.empty())
    command.architectures = {modernArchitecture};
  return command;
}

CompileCommand asHostCommand(CompileCommand command, Language language,
                             const Toolchain &toolchain) {
  command.driver = Driver::Host;
  command.architectures.clear();
  std::erase_if(command.parseFlags, [](llvm::StringRef flag) {
    return flag.starts_with("-D__CUDACC_") || flag == "-fgpu-rdc";
  });
  completeHostCommand(command, language, /*seesToolkit=*/true, toolchain);
  return command;
}

} // namespace fencelint
