#include "rewriter/survey/HostUnits.h"

#include "rewriter/support/Files.h"
#include "rewriter/survey/IncludeGraph.h"
#include "rewriter/survey/Neighbours.h"
#include "rewriter/survey/UnitSelection.h"

namespace fencelint {
namespace {

std::vector<CompileCommand> guessedCommands(const Project &project,
                                            const std::set<std::string> &headers) {
  std::set<std::string> listed;
  for (const CompileCommand &command : project.commands.listed())
    listed.insert(realPath(command.file));
  std::vector<CompileCommand> commands;
  for (const IncludeGraph::Files &level :
       IncludeGraph(project.pathFilter.files(), project.files)
           .includersByDistance({headers.begin(), headers.end()}))
    for (llvm::StringRef file : level)
      if (isHostSource(file) && !listed.contains(file.str()))
        commands.push_back(project.commands.inferredForHost(file));
  return commands;
}

} // namespace

std::vector<Unit> hostUnitsReaching(const Project &project, const std::set<std::string> &headers) {
  if (headers.empty())
    return {};
  std::vector<CompileCommand> commands = relevantCommands(project);
  std::erase_if(commands,
                [](const CompileCommand &command) { return command.driver != Driver::Host; });
  size_t listed = commands.size();
  llvm::append_range(commands, guessedCommands(project, headers));

  std::vector<Unit> units = project.scan(commands);
  for (auto [index, unit] : llvm::enumerate(units))
    unit.isBystander = index >= listed || unit.command.isHip;
  std::erase_if(units, [&](const Unit &unit) { return !unit.reachesAny(headers); });
  llvm::move(neighboursReaching(project, headers, isHostSource), std::back_inserter(units));
  return units;
}

} // namespace fencelint
