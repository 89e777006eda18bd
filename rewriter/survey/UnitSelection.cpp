#include "rewriter/survey/UnitSelection.h"

#include "rewriter/support/Files.h"
#include "rewriter/survey/DeviceCodeSigns.h"
#include "rewriter/survey/HostUnits.h"

#include "rewriter/survey/IncludedFiles.h"
#include "rewriter/survey/Neighbours.h"
#include "rewriter/survey/Platforms.h"

namespace fencelint {
namespace {

std::set<std::string> reachedBy(llvm::ArrayRef<Unit> units) {
  std::set<std::string> reached;
  for (const Unit &unit : units)
    reached.insert(unit.reached.begin(), unit.reached.end());
  return reached;
}

/// Adds a unit for each wanted file in scope that is not part of another unit.
void addUnlisted(const Project &project, std::vector<Unit> &units,
                 llvm::function_ref<bool(const std::string &)> isWanted) {
  std::set<std::string> reached = reachedBy(units);
  std::vector<CompileCommand> commands;
  for (const std::string &file : project.pathFilter.files())
    if (!reached.contains(file) && project.files.problem(file).empty() && isWanted(file))
      commands.push_back(project.commands.inferred(file));

  // An includer reaches more than what it includes, so it comes first and stands for both.
  std::vector<Unit> candidates = project.scan(commands);
  llvm::sort(candidates, [](const Unit &a, const Unit &b) {
    return std::pair(b.reached.size(), a.file) < std::pair(a.reached.size(), b.file);
  });
  for (Unit &unit : candidates) {
    if (reached.contains(unit.file))
      continue;
    reached.insert(unit.reached.begin(), unit.reached.end());
    units.push_back(std::move(unit));
  }
}

} // namespace

// When the scope is a few of the database's own files, the rest matter only if they include one.
std::vector<CompileCommand> relevantCommands(const Project &project) {
  std::vector<CompileCommand> commands = project.commands.listed();
  std::set<std::string> listed;
  for (const CompileCommand &command : commands)
    listed.insert(realPath(command.file));
  llvm::ArrayRef<std::string> files = project.pathFilter.files();
  if (project.needsEveryIncluder || files.empty() ||
      !llvm::all_of(files, [&](const std::string &file) {
        return project.pathFilter.isNamed(file) && listed.contains(file);
      }))
    return commands;
  std::set<std::string> folders;
  for (const CompileCommand &command : commands)
    folders.merge(valuesOfFlags(command.parseFlags, {"-I", "-iquote", "-isystem", "-idirafter"}));
  auto isFollowed = [&](llvm::StringRef file) {
    return llvm::none_of(project.commands.toolchain().cudaIncludeDirs,
                         [&](llvm::StringRef folder) { return isWithin(file, realPath(folder)); });
  };
  IncludedFiles includes(project.files, folders, isFollowed);
  std::erase_if(commands, [&](const CompileCommand &command) {
    std::set<std::string> roots{command.file};
    for (const std::string &name : valuesOfFlags(command.parseFlags, {"-include"}))
      roots.merge(includes.resolve(name, command.directory));
    return llvm::none_of(includes.reachedFrom(roots), [&](const std::string &file) {
      return llvm::is_contained(files, file) || includes.hasComputedInclude(file);
    });
  });
  return commands;
}

std::vector<Unit> selectBuiltUnits(const Project &project) {
  std::vector<CompileCommand> commands = relevantCommands(project);
  std::erase_if(commands,
                [](const CompileCommand &command) { return command.driver == Driver::Host; });
  std::vector<Unit> units = project.scan(commands);
  addUnlisted(project, units, isCudaSource);
  return units;
}

std::vector<Unit> selectUnits(const Project &project) {
  const PathFilter &pathFilter = project.pathFilter;
  std::vector<Unit> units = selectBuiltUnits(project);
  size_t built = units.size();
  std::set<std::string> hostFiles;
  for (const CompileCommand &command : project.commands.listed())
    if (command.driver == Driver::Host)
      hostFiles.insert(realPath(command.file));

  DeviceCodeSigns signs(project);
  addUnlisted(project, units, [&](const std::string &file) {
    // The other checks have nothing to say of a file with no atomics.
    if (!project.runner.analysesKernels() && !pathFilter.isNamed(file) && !signs.hasAtomics(file))
      return false;
    if (hostFiles.contains(file))
      return signs.hasDeviceCode(file);

    return pathFilter.isNamed(file) || ((signs.hasDeviceCode(file) || signs.hasAtomics(file)) &&
                                        !isPathOfOtherPlatform(pathFilter.relativePath(file)));
  });
  for (Unit &unit : llvm::drop_begin(units, built))
    unit.isLoneHeader = true;
  std::erase_if(units, [&](const Unit &unit) {
    return llvm::none_of(unit.reached,
                         [&](const std::string &file) { return pathFilter.contains(file); });
  });

  llvm::move(neighboursReaching(project, {pathFilter.files().begin(), pathFilter.files().end()},
                                isCudaSource),
             std::back_inserter(units));

  std::set<std::string> withCalls = reachedBy(units);
  withCalls.insert(pathFilter.files().begin(), pathFilter.files().end());
  std::erase_if(withCalls, [&](const std::string &file) {
    return !pathFilter.contains(file) || !project.files.mayHoldCalls(file);
  });
  llvm::move(hostUnitsReaching(project, withCalls), std::back_inserter(units));
  return units;
}

} // namespace fencelint
