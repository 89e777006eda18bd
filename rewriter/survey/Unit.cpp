#include "rewriter/survey/Unit.h"

#include "rewriter/support/Files.h"
#include "rewriter/survey/Targets.h"

namespace fencelint {
namespace {

/// The configurations of a unit that differ in their active code and have something to resolve.
std::vector<Configuration> configurationsToParse(const Scope &scope, const Unit &unit) {
  std::vector<Configuration> chosen;
  std::set<std::pair<uint64_t, std::vector<Position>>> seen;
  for (const auto &[configuration, scan] : unit.scans) {
    bool hasCalls =
        llvm::any_of(scan.activeNames, [&](const Position &at) { return scope.contains(at.file); });
    // A file that is visibly broken must not pass as clean; parsing it gives the error.
    if ((hasCalls || (scan.synchronises && !configuration.architecture.empty()) ||
         !scan.bracketsBalance) &&
        seen.emplace(scan.fingerprint, scan.activeNames).second)
      chosen.push_back(configuration);
  }
  return chosen;
}

} // namespace

std::vector<PassResult> Project::run(Pass::Kind kind, llvm::ArrayRef<Request> requests,
                                     llvm::StringRef activity) const {
  std::vector<Pass> passes;
  for (const auto &[unit, configuration] : requests)
    passes.push_back({kind, unit->command.directory,
                      parseArguments(unit->command, configuration, commands.toolchain())});
  std::vector<PassResult> results = runner.run(passes, activity);
  for (PassResult &result : results) {
    for (const auto &[path, hash] : result.files) {
      if (files.hash(path) == hash)
        continue;
      result.error = PassError{path, 0, 0, "the file changed during the run"};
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
  for (const CompileCommand &command : unitCommands)
    units.push_back({command, realPath(command.file)});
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
    if (!unit.error)
      unit.error = result.error;
    unit.scans.emplace_back(request.configuration, std::move(result));
  }
  return units;
}

void Project::parse(llvm::MutableArrayRef<Unit> units, bool despiteErrors) const {
  std::vector<Request> requests;
  for (const Unit &unit : units)
    if (!unit.error || despiteErrors)
      for (Configuration &configuration : configurationsToParse(scope, unit))
        requests.push_back({&unit, std::move(configuration)});
  std::vector<PassResult> results = run(Pass::Kind::Parse, requests, "parsing");
  std::vector<Request> doubtful;
  for (auto [request, result] : llvm::zip_equal(requests, results)) {
    Unit &unit = units[request.unit - units.data()];
    unit.parsed = true;
    if (!unit.error)
      unit.error = result.error;
    for (const auto &[at, view] : result.sites)
      unit.sites[at].merge(view);
    for (Finding &fault : result.faults)
      withholdRepair(unit.faults.emplace_back(std::move(fault)), architectureNumbers(unit));
    addUnsupported(unit, request.configuration, result);
    for (Configuration &other : configurationsInDoubt(unit, request.configuration, result))
      doubtful.push_back({&unit, std::move(other)});
  }
  if (doubtful.empty())
    return;
  results = run(Pass::Kind::Parse, doubtful, "checking older architectures");
  for (auto [request, result] : llvm::zip_equal(doubtful, results))
    addUnsupported(units[request.unit - units.data()], request.configuration, result);
}

} // namespace fencelint
