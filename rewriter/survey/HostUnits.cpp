#include "rewriter/survey/HostUnits.h"

#include "rewriter/support/Files.h"
#include "rewriter/survey/IncludeGraph.h"
#include "rewriter/survey/UnitSelection.h"

#include "llvm/Support/Path.h"

namespace fencelint {
namespace {

bool isHostSource(llvm::StringRef file) {
  return llvm::is_contained({".c", ".c++", ".cc", ".cpp", ".cxx"},
                            llvm::sys::path::extension(file).lower());
}

std::vector<CompileCommand> guessedCommands(const Project &project,
                                            const std::set<std::string> &headers) {
  std::set<std::string> listed;
  for (const CompileCommand &command : project.commands.listed())
    listed.insert(realPath(command.file));
  std::vector<CompileCommand> commands;
  for (const IncludeGraph::Files &level :
       IncludeGraph(project).includersByDistance({headers.begin(), headers.end()}))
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
  for (Unit &unit : llvm::drop_begin(units, listed))
    unit.isBystander = true;
  std::erase_if(units, [&](const Unit &unit) {
    return llvm::none_of(unit.reached,
                         [&](const std::string &file) { return headers.contains(file); });
  });
  return units;
}

} // namespace fencelint
