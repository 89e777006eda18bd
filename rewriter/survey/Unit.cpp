#include "rewriter/survey/Unit.h"

#include "rewriter/support/Files.h"
#include "rewriter/survey/Targets.h"

namespace fencelint {
namespace {

/// One device pass for each text that those of a unit see.
std::vector<Configuration> devicePassesToParse(const Unit &unit) {
  std::vector<Configuration> chosen;
  std::set<std::pair<uint64_t, std::vector<Position>>> seen;
  for (const auto &[configuration, scan] : unit.scans)
    if (!configuration.architecture.empty() &&
        seen.emplace(scan.fingerprint, scan.activeNames).second)
      chosen.push_back(configuration);
  return chosen;
}

/// The host pass has no device code of its own, so it matters only where it may resolve a legacy
/// name otherwise than the device passes have.
bool needsHostPass(const PathFilter &pathFilter, const Unit &unit) {
  const PassResult &host = unit.scans.back().second;
  bool isSettled = true;
  bool mayDiffer = false;
  for (const Position &at : host.activeNames) {
    auto view = unit.sites.find(at);
    edit::Site site = view == unit.sites.end() ? edit::Site() : view->second;
    isSettled &= site.cuda && !site.foreign && !site.dependent;
    mayDiffer |= site.mayDifferOnHost;
  }
  return llvm::any_of(host.activeNames,
                      [&](const Position &at) { return pathFilter.contains(at.file); }) &&
         llvm::none_of(llvm::drop_end(unit.scans), [&](const auto &device) {
           return !mayDiffer && device.second.activeNames == host.activeNames &&
                  (isSettled || device.second.fingerprint == host.fingerprint);
         });
}

/// Parses once more the units whose kernels the others launch.
void analyseWithLaunches(const Project &project, llvm::ArrayRef<Project::Request> requests,
                         std::vector<PassResult> &results) {
  std::map<std::string, std::set<LaunchSummary>> byKernel;
  for (auto [request, result] : llvm::zip_equal(requests, results))
    for (LaunchSummary &launch : result.launches) {
      for (LaunchSummary::Argument &argument : launch.arguments)
        if (!argument.buffer.empty())
          argument.buffer += request.unit->file;
      byKernel[launch.kernel].insert(launch);
    }
  std::vector<Project::Request> again;
  std::vector<PassResult *> outdated;
  for (auto [request, result] : llvm::zip_equal(requests, results)) {
    std::vector<LaunchSummary> launches;
    for (const std::string &kernel : result.openKernels)
      if (auto found = byKernel.find(kernel); found != byKernel.end())
        llvm::append_range(launches, found->second);
    if (launches.empty())
      continue;
    again.push_back({request.unit, request.configuration, std::move(launches)});
    outdated.push_back(&result);
  }
  if (again.empty())
    return;
  for (auto [old, result] : llvm::zip_equal(
           outdated, project.run(Pass::Kind::Parse, again, "analysing with other units' launches")))
    *old = std::move(result);
}

void addParse(Unit &unit, const Configuration &configuration, PassResult &result) {
  if (unit.errors.empty())
    unit.errors = result.errors;
  // A name that a broken parse left unresolved says nothing about a guessed command.
  for (const auto &[at, view] : result.sites)
    if (!unit.isBystander || result.errors.empty() || view.foreign)
      unit.sites[at].merge(view);
  for (Finding &fault : result.faults)
    hardware::withholdRepair(unit.faults.emplace_back(std::move(fault)), architectureNumbers(unit));
  addUnsupported(unit, configuration, result);
  mergeTemplates(result.templates, unit.templates);
}

} // namespace

void mergeTemplates(const DeviceTemplates &views, DeviceTemplates &all) {
  for (const auto &[at, view] : views)
    all.try_emplace(at, view).first->second.isInstantiated |= view.isInstantiated;
}

std::vector<PassResult> Project::run(Pass::Kind kind, llvm::ArrayRef<Request> requests,
                                     llvm::StringRef activity, const Overlay &overlay) const {
  std::vector<Pass> passes;
  for (const auto &[unit, configuration, launches] : requests) {
    passes.push_back({kind, unit->command.directory,
                      parseArguments(unit->command, configuration, commands.toolchain())});
    passes.back().launches = launches;
    if (kind == Pass::Kind::Parse)
      llvm::copy_if(unit->reached, std::back_inserter(passes.back().thirdParty),
                    [&](const std::string &file) { return pathFilter.isThirdParty(file); });
  }
  std::vector<PassResult> results = runner.run(passes, activity, overlay);
  for (PassResult &result : results) {
    for (const auto &[path, hash] : result.files) {
      if (files.hash(path) == hash || overlay.find(path))
        continue;
      result.errors = {{path, 0, 0, "the file changed during the run"}};
      result.isCutShort = true;
      result.sites.clear();
      result.faults.clear();
      result.demands.clear();
      result.activeNames.clear();
    }
  }
  return results;
}

std::vector<Unit> Project::scan(llvm::ArrayRef<CompileCommand> unitCommands) const {
  std::vector<Unit> units;
  for (const CompileCommand &command : unitCommands) {
    units.push_back({command, realPath(command.file)});
    if (!command.problem.empty())
      units.back().errors = {{.message = command.problem}};
  }
  std::vector<Request> requests;
  for (const Unit &unit : units) {
    for (const std::string &architecture : llvm::reverse(unit.command.architectures))
      requests.push_back({&unit, {architecture}});
    requests.push_back({&unit, {}});
  }

  std::vector<PassResult> results = run(Pass::Kind::Scan, requests, "scanning");
  for (auto [request, result] : llvm::zip_equal(requests, results)) {
    Unit &unit = units[request.unit - units.data()];
    unit.reached.insert(unit.file);
    for (const std::string &path : llvm::make_first_range(result.files))
      unit.reached.insert(path);
    if (unit.errors.empty())
      unit.errors = result.errors;
    unit.scans.emplace_back(request.configuration, std::move(result));
  }
  return units;
}

void Project::parse(llvm::MutableArrayRef<Unit> units, bool despiteErrors) const {
  std::vector<Request> requests;
  std::vector<const Unit *> parsed;
  for (const Unit &unit : units)
    if (!unit.failed() || despiteErrors)
      parsed.push_back(&unit);
  std::vector<Request> doubtful;
  auto parseRequests = [&](llvm::StringRef activity) {
    std::vector<PassResult> results = run(Pass::Kind::Parse, requests, activity);
    analyseWithLaunches(*this, requests, results);
    for (auto [request, result] : llvm::zip_equal(requests, results)) {
      Unit &unit = units[request.unit - units.data()];
      addParse(unit, request.configuration, result);
      for (Configuration &other : configurationsInDoubt(unit, request.configuration, result))
        doubtful.push_back({&unit, std::move(other)});
    }
    requests.clear();
  };
  for (const Unit *unit : parsed)
    for (Configuration &configuration : devicePassesToParse(*unit))
      requests.push_back({unit, std::move(configuration)});
  parseRequests("parsing");
  for (const Unit *unit : parsed)
    if (needsHostPass(pathFilter, *unit))
      requests.push_back({unit, {}});
  if (!requests.empty())
    parseRequests("parsing for the host");
  if (doubtful.empty())
    return;
  std::vector<PassResult> results =
      run(Pass::Kind::Parse, doubtful, "checking older architectures");
  for (auto [request, result] : llvm::zip_equal(doubtful, results))
    addUnsupported(units[request.unit - units.data()], request.configuration, result);
}

} // namespace fencelint
