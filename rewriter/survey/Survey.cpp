#include "rewriter/survey/Survey.h"

#include "checks/core/MergeFindings.h"
#include "checks/rules/legacy/ProjectMacros.h"
#include "rewriter/survey/DeviceCodeSigns.h"
#include "rewriter/survey/Includers.h"
#include "rewriter/survey/Omissions.h"
#include "rewriter/survey/Probes.h"
#include "rewriter/survey/Redefinitions.h"
#include "rewriter/survey/UnitSelection.h"

namespace fencelint {
namespace {

void mergeViews(const edit::Sites &views, edit::Sites &sites) {
  for (const auto &[at, view] : views)
    sites[at].merge(view);
}

/// A kernel that launches kernels is always built with -rdc, which a guessed command lacks.
void retryAsRelocatable(const Project &project, std::vector<Unit> &units, bool despiteErrors) {
  auto needsRelocation = [](const Unit &unit) {
    return unit.command.driver == Driver::Nvcc &&
           llvm::any_of(
               unit.errors,
               [](const PassError &error) {
                 return llvm::StringRef(error.message).contains("requires relocatable device code");
               }) &&
           !llvm::is_contained(unit.command.parseFlags, "-fgpu-rdc");
  };
  std::vector<CompileCommand> commands;
  for (const Unit &unit : llvm::make_filter_range(units, needsRelocation))
    makeRelocatable(commands.emplace_back(unit.command));
  std::erase_if(units, needsRelocation);
  std::vector<Unit> retried = project.scan(commands);
  project.parse(retried, despiteErrors);
  llvm::move(retried, std::back_inserter(units));
}

/// A header that nothing includes and that does not parse is dead, or is for another platform. It
/// is reported, but has no say in the files that sound units reach.
void confineBrokenHeaders(std::vector<Unit> &units) {
  std::set<std::string> sound;
  for (const Unit &unit : units)
    if (unit.isCuda() && !unit.failed())
      sound.insert(unit.reached.begin(), unit.reached.end());
  for (Unit &unit : units) {
    if (!unit.isLoneHeader || !unit.failed())
      continue;
    auto isOthers = [&](const std::string &file) {
      return file != unit.file && sound.contains(file);
    };
    std::erase_if(unit.reached, isOthers);
    std::erase_if(unit.sites, [&](const auto &entry) { return isOthers(entry.first.file); });
  }
}

/// With a database we know that the build does not compile such a header as CUDA; with none, the
/// same is likely of a C++ source that has no kernel. It is named, and holds the run up only if the
/// user asked for it or it has calls to migrate.
std::vector<PassedOver> setAsideDeadHeaders(const Project &project, std::vector<Unit> &units) {
  std::vector<PassedOver> dead;
  DeviceCodeSigns signs(project);
  auto mayBeBuilt = [&](const Unit &unit) {
    return project.commands.listed().empty() &&
           (!isHostSource(unit.file) || llvm::any_of(unit.reached, [&](const std::string &file) {
             return file == unit.file
                        ? signs.hasKernel(file)
                        : project.pathFilter.contains(file) && signs.hasDeviceFunction(file);
           }));
  };
  std::erase_if(units, [&](const Unit &unit) {
    if (!unit.isLoneHeader || !unit.failed() || mayBeBuilt(unit) ||
        llvm::any_of(unit.reached, [&](const std::string &file) {
          return project.pathFilter.isNamed(file) ||
                 (project.pathFilter.contains(file) && project.files.mayHoldCalls(file));
        }))
      return false;
    for (const std::string &file : unit.reached)
      if (project.pathFilter.contains(file))
        dead.push_back({file, "no CUDA unit includes it, and it does not parse as CUDA by itself"});
    return true;
  });
  return dead;
}

std::vector<Unit> parseUnits(const Project &project, bool despiteErrors) {
  std::vector<Unit> units = selectUnits(project);
  project.parse(units, despiteErrors);
  retryAsRelocatable(project, units, despiteErrors);
  borrowIncluders(project, units);
  confineBrokenHeaders(units);
  llvm::sort(units, [](const Unit &a, const Unit &b) {
    return std::tie(a.file, a.command.parseFlags) < std::tie(b.file, b.command.parseFlags);
  });
  return units;
}

void addUnmetNames(const Project &project, Survey &survey) {
  std::set<std::string> files(project.pathFilter.files().begin(), project.pathFilter.files().end());
  for (const Unit &unit : survey.units)
    files.insert(unit.reached.begin(), unit.reached.end());
  for (const std::string &file : files)
    survey.sites.insert(project.files.inventory(file).begin(), project.files.inventory(file).end());
  std::erase_if(survey.sites,
                [&](const auto &entry) { return !project.pathFilter.contains(entry.first.file); });
}

std::set<std::string> reachedByFailedUnits(llvm::ArrayRef<Unit> units) {
  std::set<std::string> files;
  for (const Unit &unit : units)
    if (unit.failed())
      files.insert(unit.reached.begin(), unit.reached.end());
  return files;
}

/// A unit that does not parse might disagree about any call in the files that it reaches.
void refuseUnparsed(Survey &survey, bool despiteErrors) {
  std::set<std::string> doubtful = reachedByFailedUnits(survey.units);
  for (auto &[at, site] : survey.sites)
    if (doubtful.contains(at.file) && site.refusal != edit::Refusal::InString &&
        !(despiteErrors && site.cuda))
      site.refuse(edit::Refusal::Unparsed);
}

/// The faults in scope. One loses its repair if that would edit a file that must stay as it is.
std::vector<Finding> listFaults(const PathFilter &pathFilter, llvm::ArrayRef<Unit> units) {
  std::vector<Finding> faults;
  for (const Unit &unit : units)
    llvm::copy_if(unit.faults, std::back_inserter(faults), [&](const Finding &fault) {
      return fault.at.file.empty() || pathFilter.contains(fault.at.file);
    });
  std::set<std::string> doubtful = reachedByFailedUnits(units);
  auto mayEdit = [&](const std::string &file) {
    return pathFilter.contains(file) && !doubtful.contains(file);
  };
  auto mayMake = [&](const auto &change) { return mayEdit(change.at.file); };
  for (Finding &fault : faults)
    if (fault.repair && !(llvm::all_of(fault.repair->edits, mayMake) &&
                          llvm::all_of(fault.repair->calls, mayMake) &&
                          llvm::all_of(fault.repair->needsInclude, mayEdit)))
      fault.repair.reset();
  return mergeFindings(std::move(faults));
}

std::vector<Failure> listFailures(const Project &project, llvm::ArrayRef<Unit> units) {
  std::map<std::string, std::vector<PassError>> byFile;
  for (const std::string &file : project.pathFilter.files())
    if (const std::string &problem = project.files.problem(file); !problem.empty())
      byFile[file] = {{.message = problem}};
  for (const Unit &unit : units)
    if (unit.failed())
      byFile.emplace(unit.file, unit.errors);
  std::vector<Failure> failures;
  failures.reserve(byFile.size());
  for (const auto &[file, errors] : byFile)
    failures.push_back({file, errors});
  return failures;
}

} // namespace

bool Survey::isEmpty() const {
  return failures.empty() && llvm::none_of(units, std::mem_fn(&Unit::isCuda)) &&
         llvm::all_of(llvm::make_second_range(sites), std::mem_fn(&edit::Site::isForeign));
}

std::set<std::string> filesInDoubt(const Survey &survey) {
  std::set<std::string> files = reachedByFailedUnits(survey.units);
  for (const Failure &failure : survey.failures)
    files.insert(failure.file);
  return files;
}

Survey surveyProject(const Project &project, bool despiteErrors) {
  Survey survey{parseUnits(project, despiteErrors)};
  survey.passedOver = listOmissions(project, survey.units);
  llvm::append_range(survey.passedOver, setAsideDeadHeaders(project, survey.units));
  llvm::sort(survey.passedOver);
  survey.passedOver.erase(llvm::unique(survey.passedOver), survey.passedOver.end());
  for (const Unit &unit : survey.units) {
    mergeTemplates(unit.templates, survey.uninstantiated);
    for (const PassResult &scan : llvm::make_second_range(unit.scans))
      mergeViews(scan.sites, survey.sites);
    mergeViews(unit.sites, survey.sites);
  }
  std::erase_if(survey.uninstantiated, [&](const auto &entry) {
    return entry.second.isInstantiated || !project.pathFilter.contains(entry.first.file);
  });
  if (project.runner.analysesKernels())
    survey.inactive = listInactiveBranches(project, survey.units);
  probeInactiveBranches(project, survey.units, survey.sites);
  addUnmetNames(project, survey);
  if (!survey.sites.empty())
    legacy::refuseProjectMacros(findRedefinedNames(project, survey.units), survey.sites);
  refuseUnparsed(survey, despiteErrors);
  for (edit::Site &site : llvm::make_second_range(survey.sites))
    if (!llvm::all_of(site.includeIn,
                      [&](llvm::StringRef host) { return project.pathFilter.contains(host); }))
      site.refuse(edit::Refusal::IncludeOutOfReach);
  for (Finding &finding : listFaults(project.pathFilter, survey.units))
    if (!finding.message.empty())
      (finding.isRemark ? survey.remarks : survey.faults).push_back(std::move(finding));
  survey.failures = listFailures(project, survey.units);
  return survey;
}

} // namespace fencelint
