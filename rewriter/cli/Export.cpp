// `fencelint export-commands`.

#include "rewriter/cli/Commands.h"
#include "rewriter/cli/ProjectContext.h"
#include "rewriter/compdb/ExportCommands.h"
#include "rewriter/support/Files.h"

#include "llvm/Support/FileSystem.h"

namespace fencelint {

llvm::Expected<int> exportDatabase(const Options &options) {
  llvm::Expected<ProjectContext> context =
      ProjectContext::open(options, ProjectContext::ThirdParty::Ignore);
  if (!context)
    return context.takeError();
  Project project = context->project();
  std::vector<CompileCommand> commands = project.commands.listed();
  if (commands.empty())
    for (const std::string &file : project.pathFilter.files())
      if (file.ends_with(".cu"))
        commands.push_back(project.commands.inferred(file));
  std::string database = exportCommands(commands, project.commands.toolchain());
  if (options.output.empty()) {
    llvm::outs() << database;
    return nothingToReport;
  }

  std::string target = options.output;
  if (llvm::sys::fs::is_directory(target) || !target.ends_with(".json"))
    target += "/compile_commands.json";
  if (realPath(target) == project.commands.databasePath())
    return llvm::createStringError("'" + target + "' is the database that is being translated");
  if (llvm::Error error = writeFile(target, database))
    return error;
  return nothingToReport;
}

} // namespace fencelint
