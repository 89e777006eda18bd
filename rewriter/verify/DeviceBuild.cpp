#include "rewriter/verify/DeviceBuild.h"

#include "rewriter/commands/NvccOptions.h"
#include "rewriter/support/Files.h"
#include "rewriter/verify/CompilerOutput.h"
#include "rewriter/verify/Cubin.h"
#include "rewriter/verify/PathFlags.h"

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

/// Those of Clang's flags that decide what is compiled, and that nvcc spells the same way.
Arguments flagsSharedWithNvcc(llvm::ArrayRef<std::string> flags) {
  Arguments result;
  for (size_t index = 0; index < flags.size(); ++index) {
    llvm::StringRef flag = flags[index];
    if (llvm::is_contained({"-D", "-U", "-I", "-isystem", "-include"}, flag) &&
        index + 1 < flags.size())
      result.insert(result.end(), {flag.str(), flags[++index]});
    else if (llvm::is_contained({"-D", "-U", "-I"}, flag.take_front(2)))
      result.push_back(flag.str());
    else if (flag.consume_front("-std=c++") || flag.consume_front("-std=gnu++"))
      result.push_back("-std=c++" + flag.str());
  }
  return result;
}

/// A database may come from another machine.
CompileCommand runnableHere(CompileCommand command, const Toolchain &toolchain) {
  if (compilerExists(command))
    return command;
  if (command.driver == Driver::ClangCuda)
    command.buildFlags = flagsSharedWithNvcc(command.buildFlags);
  command.driver = Driver::Nvcc;
  command.compiler = toolchain.nvcc;
  return command;
}

/// Debug builds keep every wrapper as a call, link-time optimisation leaves no machine code, and
/// intermediate files would land in the project.
bool isDropped(llvm::StringRef flag) {
  return llvm::is_contained({"-G", "--device-debug", "--cuda-noopt-device-debug", "-dlto",
                             "--dlink-time-opt", "-lto", "--lto", "-foffload-lto", "-keep",
                             "--keep", "-save-temps", "--save-temps"},
                            flag.split('=').first);
}

/// For GCC or Clang: makes all that is not the code alike in both versions, and lists what is read.
Arguments preprocessorFlags(const Unit &unit, const Mirror &mirror, const Toolchain &toolchain,
                            const std::string &dependencyFile) {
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
  llvm::erase_if(arguments, isDropped);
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

llvm::Expected<MachineCode> compile(const Unit &unit, const Configuration &configuration,
                                    const Mirror &mirror, const Toolchain &toolchain,
                                    std::vector<std::string> &filesRead) {
  llvm::Expected<TemporaryFolder> scratch = TemporaryFolder::create();
  if (!scratch)
    return scratch.takeError();
  std::string flagFile = scratch->path() + "/flags";
  std::string dependencyFile = scratch->path() + "/dependencies";
  std::string cubin = scratch->path() + "/code.cubin";
  if (llvm::Error error = writeFile(
          flagFile, responseFile(preprocessorFlags(unit, mirror, toolchain, dependencyFile))))
    return error;

  CompileCommand command = runnableHere(unit.command, toolchain);
  if (command.compiler.empty())
    return llvm::createStringError("no nvcc was found; name a CUDA toolkit with --cuda-path");
  // Every path in the command is absolute, so a build folder that is gone is not needed.
  llvm::Expected<ProcessResult> result = runProgram(
      compilerArguments(command, configuration, mirror, flagFile, cubin),
      llvm::sys::fs::is_directory(command.directory) ? command.directory : scratch->path());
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

DeviceBuild buildDeviceCode(const Unit &unit, const Configuration &configuration,
                            const Mirror &mirror, const Toolchain &toolchain) {
  DeviceBuild build;
  if (llvm::Error error =
          compile(unit, configuration, mirror, toolchain, build.filesRead).moveInto(build.code))
    build.error = mirror.outside(llvm::toString(std::move(error)));
  return build;
}

} // namespace fencelint
