// `fencelint verify`.

#include "rewriter/cli/Commands.h"
#include "rewriter/cli/ProjectContext.h"
#include "rewriter/plan/BuildJobs.h"
#include "rewriter/support/Files.h"
#include "rewriter/survey/UnitSelection.h"
#include "rewriter/verify/GitChanges.h"
#include "rewriter/verify/Pairs.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace fencelint {
namespace {

/// The work tree's units, widened to all that a change could bear on.
std::vector<Unit> unitsToCompare(const Project &project, llvm::ArrayRef<FileChange> changes) {
  std::vector<Unit> units = selectBuiltUnits(project);
  std::vector<CompileCommand> forHip = project.commands.listed();
  std::erase_if(forHip, [](const CompileCommand &command) {
    return command.driver != Driver::Host || !command.isHip;
  });
  llvm::move(project.scan(forHip), std::back_inserter(units));
  std::erase_if(units, [&](const Unit &unit) {
    return llvm::none_of(unit.reached,
                         [&](llvm::StringRef file) { return project.pathFilter.contains(file); });
  });
  for (const FileChange &change : changes) {
    // A unit that failed its scan may reach anything, and any unit may have reached a lost header.
    bool lostHeader = !change.after && !change.path.ends_with(".cu") && isSourceFile(change.path);
    for (Unit &unit : units)
      if (unit.failed() || lostHeader)
        unit.reached.insert(change.path);
    if (!change.after && change.path.ends_with(".cu") && project.pathFilter.contains(change.path) &&
        llvm::none_of(units, [&](const Unit &unit) { return unit.file == change.path; }))
      units.push_back({.command = project.commands.inferred(change.path),
                       .file = change.path,
                       .reached = {change.path}});
  }
  return units;
}

llvm::Expected<int> verifySince(const Options &options) {
  llvm::Expected<ProjectContext> context =
      ProjectContext::open(options, ProjectContext::ThirdParty::Follow);
  if (!context)
    return context.takeError();
  Project project = context->project();
  llvm::StringRef place = options.operands.empty() ? llvm::StringRef(".") : options.operands[0];
  std::string folder = llvm::sys::fs::is_directory(place)
                           ? realPath(place)
                           : llvm::sys::path::parent_path(realPath(place)).str();
  llvm::Expected<std::vector<FileChange>> changes = changesSince(options.since, folder);
  if (!changes)
    return changes.takeError();
  std::vector<BuildJob> jobs = jobsAffectedBy(*changes, unitsToCompare(project, *changes));
  return runComparison(options, llvm::outs(), [&](const VerifyOptions &how) {
    return verifyChanges(*changes, jobs, project.commands.toolchain(), how);
  });
}

} // namespace

llvm::Expected<int> verify(const Options &options) {
  if (!options.since.empty())
    return verifySince(options);
  if (options.operands.size() != 2)
    return llvm::createStringError("verify needs BEFORE and AFTER, or --since REV");
  if (!options.exclusions.empty())
    return llvm::createStringError("verify takes --exclude only with --since");
  llvm::Expected<std::vector<std::string>> paths = existingPaths(options.operands);
  if (!paths)
    return paths.takeError();
  llvm::Expected<CommandSource> commands = loadCommands(options, {paths->back()});
  if (!commands)
    return commands.takeError();
  return runComparison(options, llvm::outs(), [&](const VerifyOptions &how) {
    return verifyPair(paths->front(), paths->back(), *commands, how);
  });
}

} // namespace fencelint
