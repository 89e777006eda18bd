#include "rewriter/verify/DeviceBuild.h"

#include "rewriter/compdb/EntryTranslator.h"
#include "rewriter/compdb/NvccOptions.h"
#include "rewriter/support/Files.h"
#include "rewriter/support/TemporaryFolder.h"
#include "rewriter/verify/CompilerOutput.h"
#include "rewriter/verify/Cubin.h"
#include "rewriter/verify/PathFlags.h"
#include "rewriter/verify/ShellSafety.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Program.h"

namespace fencelint {
namespace {

using Arguments = std::vector<std::string>;

bool compilerExists(const CompileCommand &command) {
  if (llvm::StringRef(command.compiler).contains('/'))
    return llvm::sys::fs::can_execute(absolutePath(command.compiler, command.directory));
  return !command.compiler.empty() && llvm::sys::findProgramByName(command.compiler);
}

/// A database may come from another machine. Another nvcc may stand in for its nvcc, but no
/// compiler for one of another kind.
llvm::Expected<std::string> compilerFor(const CompileCommand &command, const Toolchain &toolchain) {
  if (!command.otherCompiler.empty())
    return llvm::createStringError("its compiler is '" + command.otherCompiler +
                                   "', and only what nvcc or Clang builds can be compared");
  if (!command.problem.empty())
    return llvm::createStringError(llvm::Twine(command.problem));
  if (compilerExists(command))
    return command.compiler;
  if (command.driver == Driver::ClangCuda)
    return llvm::createStringError("its compiler '" + command.compiler +
                                   "' is not on this machine");
  if (toolchain.nvcc.empty())
    return llvm::createStringError("no nvcc was found; name a CUDA toolkit with --cuda-path");
  return toolchain.nvcc;
}

/// Debug builds keep every wrapper as a call, and link-time optimisation leaves no machine code.
bool preventsComparison(llvm::StringRef flag) {
  return llvm::is_contained({"-G", "--cuda-noopt-device-debug", "-dlto", "-lto", "-foffload-lto"},
                            flag.split('=').first);
}

/// One architecture is built at a time, and without -G, but the source must read as in the real
/// build.
Arguments macrosOfRealBuild(const CompileCommand &command, const Configuration &configuration) {
  if (command.driver != Driver::Nvcc)
    return {};
  Arguments flags = {"-U__CUDA_ARCH_LIST__",
                     "-D__CUDA_ARCH_LIST__=" +
                         architectureList(command, configuration.architecture)};
  if (llvm::is_contained(command.buildFlags, "-G"))
    flags.emplace_back("-D__CUDACC_DEBUG__");
  return flags;
}

/// For GCC or Clang: makes all that is not the code alike in both versions, and lists what is read.
Arguments preprocessorFlags(const UnitVersion &unit, const Mirror &mirror,
                            const Toolchain &toolchain, const std::string &dependencyFile) {
  Arguments flags = {"-MD",
                     "-MF",
                     dependencyFile,
                     "-MT",
                     "cubin",
                     "-Wno-builtin-macro-redefined",
                     "-D__DATE__=\"Jan  1 1970\"",
                     "-D__TIME__=\"00:00:00\"",
                     "-D__TIMESTAMP__=\"Thu Jan  1 00:00:00 1970\"",
                     "-fmacro-prefix-map=" + mirror.root() + "/=/"};
  for (const PathAlias &alias : unit.aliases)
    for (const std::string &from : {alias.from, mirror.inside(alias.from)})
      flags.push_back("-fmacro-prefix-map=" + from + "=" + alias.to);
  if (!toolchain.libraryInclude.empty())
    flags.push_back("-idirafter" + mirror.inside(toolchain.libraryInclude));
  return flags;
}

std::string responseFile(llvm::ArrayRef<std::string> flags) {
  std::string text;
  llvm::raw_string_ostream out(text);
  for (const std::string &flag : flags) {
    llvm::sys::printArg(out, flag, /*Quote=*/true);
    out << '\n';
  }
  return text;
}

Arguments compilerArguments(const CompileCommand &command, const Configuration &configuration,
                            const Mirror &mirror, const std::string &flagFile,
                            const std::string &cubin) {
  Arguments arguments = mapIncludePaths(command.buildFlags,
                                        [&](llvm::StringRef path) { return mirror.inside(path); });
  llvm::erase_if(arguments, preventsComparison);
  arguments.insert(arguments.begin(), command.compiler);
  llvm::append_range(arguments, configuration.macros);
  // nvcc splits the host compiler's flags at commas and hands them to a shell; a file avoids both.
  if (command.driver == Driver::Nvcc)
    arguments.insert(arguments.end(),
                     {"-Xcompiler", "@" + escapeForHostCompiler(flagFile), "-cubin",
                      "-arch=" + configuration.architecture, "-x", "cu"});
  else
    arguments.insert(arguments.end(),
                     {"@" + flagFile, "--cuda-device-only", "-c", "-cuid=fencelint",
                      "--cuda-gpu-arch=" + configuration.architecture, "-x", "cuda"});
  arguments.insert(arguments.end(), {mirror.inside(command.file), "-o", cubin});
  return arguments;
}

/// `__builtin_FILE` escapes the prefix map. Blanking the mirror's path keeps every offset.
void blankOut(llvm::StringRef word, std::string &bytes) {
  for (size_t at = bytes.find(word); at != std::string::npos; at = bytes.find(word, at + 1))
    bytes.replace(at, word.size(), word.size(), '_');
}

llvm::Expected<MachineCode> compile(const UnitVersion &unit, const Configuration &configuration,
                                    const Mirror &mirror, const Toolchain &toolchain,
                                    std::vector<std::string> &filesRead) {
  llvm::Expected<TemporaryFolder> scratch = TemporaryFolder::create();
  if (!scratch)
    return scratch.takeError();
  std::string flagFile = scratch->path() + "/flags";
  std::string dependencyFile = scratch->path() + "/dependencies";
  std::string cubin = scratch->path() + "/code.cubin";
  Arguments flags = preprocessorFlags(unit, mirror, toolchain, dependencyFile);
  llvm::append_range(flags, macrosOfRealBuild(unit.command, configuration));
  if (llvm::Error error = writeFile(flagFile, responseFile(flags)))
    return error;

  CompileCommand command = unit.command;
  if (llvm::Error error = compilerFor(unit.command, toolchain).moveInto(command.compiler))
    return error;
  Arguments arguments = compilerArguments(command, configuration, mirror, flagFile, cubin);
  if (std::optional<std::string> hazard =
          command.driver == Driver::Nvcc ? findShellHazard(arguments) : std::nullopt)
    return llvm::createStringError("nvcc would hand '" + *hazard +
                                   "' to a shell, which could run or expand part of it");
  // Every path in the command is absolute, so a build folder that is gone is not needed. The flags
  // of nvcc's variables are in the command already.
  llvm::Expected<ProcessResult> result = runProgram(
      arguments,
      llvm::sys::fs::is_directory(command.directory) ? command.directory : scratch->path(),
      {{"TMPDIR", scratch->path()}, {nvccPrependVariable, {}}, {nvccAppendVariable, {}}});
  if (!result)
    return result.takeError();

  std::string dependencies = llvm::expectedToStdOptional(readFile(dependencyFile)).value_or("");
  for (const std::string &file : parseDependencies(dependencies))
    filesRead.push_back(absolutePath(file, command.directory));
  if (result->status != 0) {
    llvm::append_range(filesRead, filesInDiagnostics(result->err));
    return llvm::createStringError(firstError(*result));
  }
  std::string source = realPath(mirror.inside(command.file));
  if (llvm::none_of(filesRead, [&](const std::string &file) { return realPath(file) == source; }))
    return llvm::createStringError("the compiler did not list the files that it read");

  llvm::Expected<std::string> bytes = readFile(cubin);
  if (!bytes)
    return bytes.takeError();
  blankOut(mirror.root(), *bytes);
  return readCubin(*bytes);
}

} // namespace

std::vector<std::string> departuresFromRealBuild(const CompileCommand &command) {
  std::vector<std::string> departures;
  for (const std::string &flag : llvm::make_filter_range(command.buildFlags, preventsComparison))
    departures.push_back("without " + flag);
  if (!compilerExists(command))
    departures.push_back("by the toolkit's nvcc, as '" + command.compiler + "' is missing");
  return departures;
}

DeviceBuild buildDeviceCode(const UnitVersion &unit, const Configuration &configuration,
                            const Mirror &mirror, const Toolchain &toolchain) {
  DeviceBuild build;
  if (llvm::Error error =
          compile(unit, configuration, mirror, toolchain, build.filesRead).moveInto(build.code))
    build.error = mirror.outside(llvm::toString(std::move(error)));
  return build;
}

} // namespace fencelint
