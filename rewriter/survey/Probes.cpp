#include "rewriter/survey/Probes.h"

#include "rewriter/survey/BranchMacros.h"
#include "rewriter/survey/Targets.h"

namespace fencelint {
namespace {

/// One for each step at which code commonly branches. Those that nvcc still builds come first,
/// because their machine code can be compared.
constexpr llvm::StringRef otherArchitectures[] = {"sm_90",  "sm_80", "sm_75", "sm_120", "sm_90a",
                                                  "sm_100", "sm_86", "sm_70", "sm_60",  "sm_50"};

/// A probe with no architecture keeps each unit's highest.
Configuration configurationFor(const Unit &unit, Configuration probe) {
  if (probe.architecture.empty())
    probe.architecture = unit.command.architectures.back();
  return probe;
}

/// A branch that a macro opens is built for all the unit's architectures. Some of those compile a
/// legacy call at system scope that the library would not.
void refuseSystemUpdates(const Unit &unit, const PassResult &parse, edit::Sites &sites) {
  for (const hardware::Demand &demand : parse.demands)
    for (unsigned architecture : architectureNumbers(unit))
      if (hardware::compilesThoughLacking(architecture, demand.need))
        hardware::refuseRewrite(demand, sites);
}

class Prober {
public:
  Prober(const Project &project, std::vector<Unit> &units, edit::Sites &sites)
      : project(project), sites(sites) {
    for (Unit &unit : units) {
      for (const std::string &file : unit.reached) {
        if (unit.isCuda() && !unit.failed() && project.files.mayHoldCalls(file) &&
            project.pathFilter.contains(file))
          includers[file].push_back(&unit);
      }
    }
    for (const std::string &file : llvm::make_first_range(includers))
      for (const auto &[at, site] : project.files.inventory(file))
        if (!site.foreign && site.refusal != edit::Refusal::InString && !sites.contains(at))
          pending.insert(at);
  }

  void run() {
    std::map<Configuration, std::set<std::string>> guesses;
    for (const Position &at : pending)
      if (auto macros = macrosToReach(project.files.text(at.file), at.offset); !macros.empty())
        guesses[{"", macros}].insert(at.file);
    for (llvm::StringRef architecture : otherArchitectures)
      attempt({architecture.str()}, filesWithPendingCalls());
    for (const auto &[probe, files] : guesses)
      attempt(probe, files);
  }

private:
  std::set<std::string> filesWithPendingCalls() const {
    std::set<std::string> files;
    for (const Position &at : pending)
      files.insert(at.file);
    return files;
  }

  std::vector<PassResult> run(Pass::Kind kind, const std::set<Unit *> &units,
                              const Configuration &probe) const {
    std::vector<Project::Request> requests;
    requests.reserve(units.size());
    for (const Unit *unit : units)
      requests.push_back({unit, configurationFor(*unit, probe)});
    return project.run(kind, requests, "trying inactive branches");
  }

  /// The files in which a probe activates a pending call, going by one includer of each.
  std::set<std::string> filesOpenedBy(const Configuration &probe,
                                      const std::set<std::string> &files) const {
    std::set<Unit *> samples;
    for (const std::string &file : filesWithPendingCalls())
      if (files.contains(file))
        samples.insert(includers.at(file).front());
    std::set<std::string> opened;
    for (const PassResult &scan : run(Pass::Kind::Scan, samples, probe))
      for (const Position &at : scan.activeNames)
        if (scan.errors.empty() && pending.contains(at))
          opened.insert(at.file);
    return opened;
  }

  /// Parses some includers of each opened file, and drops the files that a failing one reaches.
  void parseIncluders(const Configuration &probe, size_t mostForEachFile,
                      std::set<std::string> &opened, std::map<Unit *, PassResult> &results) const {
    std::set<Unit *> units;
    for (const std::string &file : opened)
      for (Unit *unit : llvm::ArrayRef(includers.at(file)).take_front(mostForEachFile))
        if (!results.contains(unit))
          units.insert(unit);
    for (auto [unit, result] : llvm::zip_equal(units, run(Pass::Kind::Parse, units, probe))) {
      if (!result.errors.empty())
        std::erase_if(opened,
                      [&](const std::string &file) { return unit->reached.contains(file); });
      results.emplace(unit, std::move(result));
    }
  }

  void attempt(const Configuration &probe, const std::set<std::string> &files) {
    std::set<std::string> opened = filesOpenedBy(probe, files);
    // A probe that fails usually fails in every includer, so one goes ahead of the rest.
    std::map<Unit *, PassResult> results;
    parseIncluders(probe, 1, opened, results);
    parseIncluders(probe, SIZE_MAX, opened, results);

    edit::Sites found;
    for (const auto &[unit, result] : results) {
      bool used = false;
      for (const auto &[at, view] : result.sites) {
        if (!pending.contains(at) || !opened.contains(at.file))
          continue;
        found[at].merge(view);
        used = true;
      }
      if (probe.architecture.empty())
        refuseSystemUpdates(*unit, result, found);
      if (used)
        unit->probes.push_back(configurationFor(*unit, probe));
    }
    for (const Position &at : llvm::make_first_range(found))
      pending.erase(at);
    sites.merge(found);
  }

  const Project &project;
  edit::Sites &sites;
  std::map<std::string, std::vector<Unit *>> includers;
  std::set<Position> pending;
};

} // namespace

void probeInactiveBranches(const Project &project, std::vector<Unit> &units, edit::Sites &sites) {
  Prober(project, units, sites).run();
}

} // namespace fencelint
