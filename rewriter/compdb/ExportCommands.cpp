#include "rewriter/compdb/ExportCommands.h"

#include "rewriter/support/Files.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

#include <map>

namespace fencelint {
namespace {

std::string highestArchitecture(const CompileCommand &command) {
  return command.architectures.empty() ? "" : command.architectures.back();
}

/// JSON cannot hold other encodings than UTF-8.
std::string asJsonText(const std::string &text) {
  return llvm::json::isUTF8(text) ? text : llvm::json::fixUTF8(text);
}

} // namespace

std::string exportCommands(llvm::ArrayRef<CompileCommand> commands, const Toolchain &toolchain) {
  std::map<std::string, const CompileCommand *> byFile;
  for (const CompileCommand &command : commands) {
    const CompileCommand *&chosen = byFile[realPath(command.file)];
    if (!chosen || architectureNumber(highestArchitecture(command)) >
                       architectureNumber(highestArchitecture(*chosen)))
      chosen = &command;
  }
  llvm::json::Array entries;
  for (const CompileCommand *command : llvm::make_second_range(byFile)) {
    Configuration pass{highestArchitecture(*command)};
    llvm::json::Array arguments;
    for (const std::string &argument : parseArguments(*command, pass, toolchain))
      arguments.push_back(asJsonText(argument));
    entries.push_back(llvm::json::Object{{"directory", asJsonText(command->directory)},
                                         {"file", asJsonText(command->file)},
                                         {"arguments", std::move(arguments)}});
  }
  return llvm::formatv("{0:2}\n", llvm::json::Value(std::move(entries)));
}

} // namespace fencelint
