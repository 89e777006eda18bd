// Which command parses a file. clangd still finds, reads and reloads the database itself.

#include "rewriter/editor/EditorCommands.h"
#include "rewriter/editor/Symbols.h"
#include "rewriter/support/Files.h"

#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"

namespace fencelint {

using clang::tooling::CompilationDatabase;
using clang::tooling::CompileCommand;
using Database = std::unique_ptr<CompilationDatabase>;

namespace original {
void mangle(const void *mangler, CompileCommand &, llvm::StringRef)
    FENCELINT_ORIGINAL(MANGLE_COMMAND);
Database infer(Database) FENCELINT_ORIGINAL(INFER_COMMANDS);
CompileCommand transfer(CompileCommand, llvm::StringRef) FENCELINT_ORIGINAL(TRANSFER_COMMAND);
} // namespace original

namespace hook {
void mangle(const void *mangler, CompileCommand &, llvm::StringRef) FENCELINT_HOOK(MANGLE_COMMAND);
Database infer(Database) FENCELINT_HOOK(INFER_COMMANDS);
CompileCommand transfer(CompileCommand, llvm::StringRef) FENCELINT_HOOK(TRANSFER_COMMAND);
std::string resourcesPath(const char *, void *) FENCELINT_HOOK(RESOURCES_PATH);
} // namespace hook

namespace {

/// Gives an unlisted CUDA file its nearest CUDA neighbour's command untouched. Clang's own guess
/// may pick a C++ neighbour, and takes the values of nvcc's options for input files.
class CudaNeighbours : public CompilationDatabase {
public:
  explicit CudaNeighbours(Database listed) {
    for (CompileCommand &command : listed->getAllCompileCommands()) {
      command.Filename = absolutePath(command.Filename, command.Directory);
      if (involvesCuda(command) && !isHostFileOfNvcc(command))
        neighbours.push_back(std::move(command));
    }
    stock = original::infer(std::move(listed));
  }

  std::vector<CompileCommand> getCompileCommands(llvm::StringRef file) const override {
    std::vector<CompileCommand> commands = stock->getCompileCommands(file);
    if (commands.empty() || commands.front().Heuristic.empty())
      return commands;
    if (!looksLikeCuda(file) && !involvesCuda(commands.front()))
      return commands;
    if (neighbours.empty())
      return {};
    CompileCommand nearest = *llvm::max_element(neighbours, [&](const auto &a, const auto &b) {
      return sharedLength(file, a.Filename) < sharedLength(file, b.Filename);
    });
    nearest.Heuristic = "inferred from " + nearest.Filename;
    return {nearest};
  }

  std::vector<std::string> getAllFiles() const override { return stock->getAllFiles(); }
  std::vector<CompileCommand> getAllCompileCommands() const override {
    return stock->getAllCompileCommands();
  }

private:
  static bool isHostFileOfNvcc(const CompileCommand &command) {
    return llvm::sys::path::stem(command.CommandLine.front()) == "nvcc" &&
           llvm::sys::path::extension(command.Filename) != ".cu" &&
           llvm::none_of(command.CommandLine, [](llvm::StringRef word) {
             return word == "cu" || word.ends_with("x=cu");
           });
  }

  static long sharedLength(llvm::StringRef a, llvm::StringRef b) {
    return std::ranges::mismatch(a, b).in1 - a.begin();
  }

  Database stock;
  std::vector<CompileCommand> neighbours;
};

} // namespace

/// Every command passes here, whatever its source, just before a .clangd edits it.
void hook::mangle(const void *mangler, CompileCommand &command, llvm::StringRef file) {
  if (llvm::Error error = translateForEditor(command, file))
    llvm::errs() << "fencelint: " + llvm::toString(std::move(error)) + "\n";
  original::mangle(mangler, command, file);
}

Database hook::infer(Database listed) {
  return std::make_unique<CudaNeighbours>(std::move(listed));
}

/// A header borrows the command of an open file that includes it. Clang would make a .hpp C++.
CompileCommand hook::transfer(CompileCommand command, llvm::StringRef file) {
  if (!isTranslated(command))
    return original::transfer(std::move(command), file);
  command.Heuristic = "inferred from " + command.Filename;
  command.Filename = command.CommandLine.back() = file;
  return command;
}

/// clangd would look for Clang's builtin headers beside its own program.
std::string hook::resourcesPath(const char *, void *) { return FENCELINT_RESOURCE_DIR; }

} // namespace fencelint
