#include "rewriter/survey/Neighbours.h"

#include "rewriter/compdb/IncludeFolders.h"
#include "rewriter/survey/IncludeGraph.h"

namespace fencelint {

std::vector<Unit> neighboursReaching(const Project &project, const std::set<std::string> &files,
                                     llvm::function_ref<bool(llvm::StringRef)> isWanted) {
  if (!project.checkout)
    return {};
  std::vector<CompileCommand> commands;
  for (const IncludeGraph::Files &level : IncludeGraph(project.checkout->files(), project.files)
                                              .includersByDistance({files.begin(), files.end()}))
    for (llvm::StringRef file : level)
      if (isWanted(file) && !project.pathFilter.contains(file))
        commands.push_back(isCudaSource(file) ? project.commands.inferred(file)
                                              : project.commands.inferredForHost(file));
  if (commands.empty())
    return {};

  // The include folders were guessed from the user's paths alone.
  const Ownership &ownership = project.checkout->ownership();
  std::vector<std::string> folders =
      guessIncludeFlags(ownership.paths(), &ownership, project.commands.toolchain());
  for (CompileCommand &command : commands)
    llvm::append_range(command.parseFlags, folders);

  std::vector<Unit> units = project.scan(commands);
  std::erase_if(units, [&](const Unit &unit) { return !unit.reachesAny(files); });
  for (Unit &unit : units)
    unit.isBystander = true;
  return units;
}

} // namespace fencelint
