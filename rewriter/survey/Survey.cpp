#include "rewriter/survey/Survey.h"

#include "rewriter/survey/Probes.h"
#include "rewriter/survey/UnitSelection.h"

namespace fencelint {
namespace {

void mergeViews(const Sites &views, Sites &sites) {
  for (const auto &[at, view] : views)
    sites[at].merge(view);
}

/// The configurations of a unit that differ in their active code and have something to resolve.
std::vector<Configuration> configurationsToParse(const Project &project, const Unit &unit) {
  std::vector<Configuration> chosen;
  std::set<std::pair<uint64_t, std::vector<Position>>> seen;
  for (const auto &[configuration, scan] : unit.scans) {
    bool hasCalls = llvm::any_of(
        scan.activeNames, [&](const Position &at) { return project.scope.contains(at.file); });
    // A file that is visibly broken must not pass as clean; parsing it gives the error.
    if ((hasCalls || !scan.bracketsBalance) &&
        seen.emplace(scan.fingerprint, scan.activeNames).second)
      chosen.push_back(configuration);
  }
  return chosen;
}

void parseUnits(const Project &project, Survey &survey, bool despiteErrors) {
  std::vector<Project::Request> requests;
  for (const Unit &unit : survey.units) {
    for (const PassResult &scan : llvm::make_second_range(unit.scans))
      mergeViews(scan.sites, survey.sites);
    if (!unit.error || despiteErrors)
      for (Configuration &configuration : configurationsToParse(project, unit))
        requests.push_back({&unit, std::move(configuration)});
  }
  std::vector<PassResult> results = project.run(Pass::Kind::Parse, requests, "parsing");
  for (auto [request, result] : llvm::zip_equal(requests, results)) {
    Unit &unit = survey.units[request.unit - survey.units.data()];
    unit.parsed = true;
    if (!unit.error)
      unit.error = result.error;
    mergeViews(result.sites, survey.sites);
  }
}

void addUnmetNames(const Project &project, Survey &survey) {
  std::set<std::string> files(project.scope.files().begin(), project.scope.files().end());
  for (const Unit &unit : survey.units)
    files.insert(unit.reached.begin(), unit.reached.end());
  for (const std::string &file : files)
    survey.sites.insert(project.files.inventory(file).begin(), project.files.inventory(file).end());
  std::erase_if(survey.sites,
                [&](const auto &entry) { return !project.scope.contains(entry.first.file); });
}

/// A unit that does not parse might disagree about any call in the files that it reaches.
void refuseUnparsed(Survey &survey, bool despiteErrors) {
  std::set<std::string> doubtful;
  for (const Unit &unit : survey.units)
    if (unit.error)
      doubtful.insert(unit.reached.begin(), unit.reached.end());
  for (auto &[at, site] : survey.sites)
    if (doubtful.contains(at.file) && site.refusal != Refusal::InString &&
        !(despiteErrors && site.cuda))
      site.refuse(Refusal::Unparsed);
}

std::vector<Failure> listFailures(const Project &project, llvm::ArrayRef<Unit> units) {
  std::map<std::string, PassError> byFile;
  for (const std::string &file : project.scope.files())
    if (const std::string &problem = project.files.problem(file); !problem.empty())
      byFile.emplace(file, PassError{.message = problem});
  for (const Unit &unit : units)
    if (unit.error)
      byFile.emplace(unit.file, *unit.error);
  std::vector<Failure> failures;
  failures.reserve(byFile.size());
  for (const auto &[file, error] : byFile)
    failures.push_back({file, error});
  return failures;
}

} // namespace

Survey surveyProject(const Project &project, bool despiteErrors) {
  Survey survey{selectUnits(project)};
  parseUnits(project, survey, despiteErrors);
  probeInactiveBranches(project, survey.units, survey.sites);
  addUnmetNames(project, survey);
  refuseUnparsed(survey, despiteErrors);
  for (Site &site : llvm::make_second_range(survey.sites))
    if (!llvm::all_of(site.includeIn,
                      [&](llvm::StringRef host) { return project.scope.contains(host); }))
      site.refuse(Refusal::IncludeOutOfReach);
  survey.failures = listFailures(project, survey.units);
  return survey;
}

} // namespace fencelint
