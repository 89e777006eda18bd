#include "rewriter/editor/EditorCommands.h"

#include "rewriter/compdb/CommandSource.h"
#include "rewriter/compdb/Compilers.h"
#include "rewriter/compdb/ShellCommand.h"
#include "rewriter/support/Files.h"

#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

namespace fencelint {
namespace {

namespace path = llvm::sys::path;
using ToolCommand = clang::tooling::CompileCommand;

/// Where there is no database, clangd makes up a command from the editor's fallback flags.
bool isFallback(const ToolCommand &command) { return command.Heuristic == "clangd fallback"; }

/// A compile_flags.txt names no compiler, so Clang's tools put in this name.
bool isFromFlagsFile(const ToolCommand &command) {
  return path::filename(command.CommandLine.front()) == "clang-tool";
}

std::optional<DatabaseEntry> entryOf(const ToolCommand &command) {
  std::vector<DatabaseEntry> steps =
      entriesFor(command.Directory, command.Filename, command.CommandLine);
  return steps.empty() ? std::nullopt : std::optional(steps.back());
}

llvm::Expected<CommandSource> sourceFor(const ToolCommand &command, llvm::StringRef file) {
  CommandOptions options{.paths = {realPath(file)}};
  if (isFallback(command)) {
    for (llvm::StringRef flag : llvm::drop_begin(command.CommandLine))
      if (flag != file && !flag.starts_with("-x"))
        options.flags.push_back(flag.str());
    return CommandSource::fromEntries({}, options);
  }
  DatabaseEntry entry = *entryOf(command);
  if (isFromFlagsFile(command)) {
    entry.words.front() = "nvcc";
    llvm::append_values(entry.words, "-x", "cu");
  }
  return CommandSource::fromEntries(entry, options);
}

bool needsTranslation(const ToolCommand &command, llvm::StringRef file) {
  if (!entryOf(command) || isTranslated(command))
    return false;
  return isFallback(command) || isFromFlagsFile(command) ? looksLikeCuda(file)
                                                         : involvesCuda(command);
}

} // namespace

bool looksLikeCuda(llvm::StringRef file) {
  llvm::StringRef extension = path::extension(file);
  if (extension == ".cu" || extension == ".cuh")
    return true;
  if (llvm::is_contained({".c", ".cc", ".cpp", ".cxx", ".C"}, extension))
    return false;
  static constexpr llvm::StringRef signs[] = {"__device__", "__global__", "__threadfence",
                                              "threadIdx",  "atomicAdd",  "atomicCAS"};
  auto text = llvm::MemoryBuffer::getFile(file, /*IsText=*/false, /*RequiresNullTerminator=*/false,
                                          /*IsVolatile=*/true);
  return text && llvm::any_of(signs, [&](llvm::StringRef sign) {
           return (*text)->getBuffer().contains(sign);
         });
}

bool involvesCuda(const ToolCommand &command) {
  std::optional<DatabaseEntry> entry = entryOf(command);
  if (!entry)
    return false;
  if (compilerKindOf(*entry) == CompilerKind::Nvcc || languageOf(*entry, "") == Language::Cuda)
    return true;
  llvm::ArrayRef<std::string> words = entry->words;
  return llvm::any_of(llvm::zip(words, words.drop_front()), [](auto pair) {
    const auto &[previous, word] = pair;
    return word == "-xcuda" || (previous == "-x" && (word == "cu" || word == "cuda"));
  });
}

bool isTranslated(const ToolCommand &command) {
  return llvm::is_contained(command.CommandLine, "-D__FENCELINT__");
}

llvm::Error translateForEditor(ToolCommand &command, llvm::StringRef file) {
  if (!needsTranslation(command, file))
    return llvm::Error::success();
  llvm::Expected<CommandSource> source = sourceFor(command, file);
  if (!source)
    return source.takeError();
  CompileCommand own = source->listed().empty() ? source->inferred(file) : source->listed().front();
  own.file = file;
  Configuration pass{own.architectures.empty() ? "" : own.architectures.back()};
  command.Filename = file;
  command.CommandLine = parseArguments(own, pass, source->toolchain());
  // It would overrule the warnings that a .clangd asks for.
  std::erase(command.CommandLine, "-w");
  return llvm::Error::success();
}

} // namespace fencelint
