#include "rewriter/plan/TrialParse.h"

#include "checks/edit/IncludePoint.h"
#include "rewriter/plan/EditPlan.h"
#include "rewriter/plan/Staging.h"
#include "rewriter/support/Files.h"
#include "rewriter/survey/HostUnits.h"

#include "llvm/Support/FormatVariadic.h"

namespace fencelint {
namespace {

using Requests = std::vector<Project::Request>;
/// Empty if there is nothing against a trial.
using Objection = std::string;

/// Tries items in halves, each on top of those that have passed, and rejects those that fail alone.
template <class Item>
void sift(llvm::ArrayRef<Item> items, std::vector<Item> &passed,
          llvm::function_ref<Objection(llvm::ArrayRef<Item>)> attempt,
          llvm::function_ref<void(const Item &, const Objection &)> reject) {
  if (items.empty())
    return;
  llvm::append_range(passed, items);
  Objection objection = attempt(passed);
  if (objection.empty())
    return;
  passed.resize(passed.size() - items.size());
  if (items.size() == 1)
    return reject(items.front(), objection);
  sift(items.take_front(items.size() / 2), passed, attempt, reject);
  sift(items.drop_front(items.size() / 2), passed, attempt, reject);
}

/// An error of the edited text that the original does not have. Lines have moved, so errors are
/// known by their file and their words.
const PassError *addedError(const PassResult &original, const PassResult &edited) {
  std::multiset<std::pair<llvm::StringRef, llvm::StringRef>> known;
  for (const PassError &error : original.errors)
    known.emplace(error.file, error.message);
  for (const PassError &error : edited.errors)
    if (!known.extract({error.file, error.message}))
      return &error;
  return nullptr;
}

class Trial {
public:
  Trial(Findings &findings, Grades grades, const Survey &survey, const Project &project)
      : findings(findings), grades(grades), survey(survey), project(project) {}

  llvm::Error run() {
    collectCandidates();
    for (Candidate &candidate : candidates)
      for (const std::string &file : candidate.files)
        if (llvm::StringRef why = whyIrreplaceable(file); !why.empty())
          drop(candidate, displayPath(file) + " " + why.str());
    Requests all = passesReachingEdits();
    // What is left of the fixes may need what was dropped, so all passes are tried again.
    for (;;) {
      llvm::Expected<EditPlan> plan = EditPlan::create(fixesOf(remaining()), project.files);
      if (!plan)
        return plan.takeError();
      std::vector<Setback> setbacks = parse(*plan, all);
      if (setbacks.empty())
        return llvm::Error::success();
      dropCulprits(setbacks);
    }
  }

private:
  struct Candidate {
    Finding *finding;
    std::set<std::string> files;       ///< All that its fix edits.
    std::set<std::string> newIncludes; ///< Those that it gives the library's include.
    bool includeFirst = false;
  };

  struct Setback {
    Project::Request request;
    Objection objection;
    bool isCutShort;
  };

  static bool hasFix(const Finding &finding) { return !finding.edits.empty() || finding.repair; }

  std::vector<Finding> fixesOf(llvm::ArrayRef<Candidate *> chosen) const {
    Findings some;
    for (const Candidate *candidate : chosen) {
      const Finding &finding = *candidate->finding;
      (finding.repair ? some.faults : some.list).push_back(finding);
    }
    return selectFixes(some, survey.sites, project.files, {.repair = true}).fixes;
  }

  /// In the order in which `selectFixes` takes them, which decides between fixes that collide.
  void collectCandidates() {
    for (auto [list, isWanted] : {std::pair(&findings.list, true),
                                  {&findings.faults, grades.repair},
                                  {&findings.tightenings, grades.tighten}})
      for (Finding &finding : *list)
        if (isWanted && hasFix(finding))
          candidates.push_back({&finding});
    for (Candidate &candidate : candidates) {
      for (const Finding &fix : fixesOf(&candidate)) {
        for (const Edit &edit : fix.edits)
          candidate.files.insert(edit.at.file);
        for (const std::string &host : fix.needsInclude)
          if (edit::includeLibrary(project.files.text(host), fix.includeFirst))
            candidate.newIncludes.insert(host);
        candidate.includeFirst |= fix.includeFirst;
      }
      candidate.files.insert(candidate.newIncludes.begin(), candidate.newIncludes.end());
    }
  }

  std::vector<Candidate *> remaining() {
    std::vector<Candidate *> left;
    for (Candidate &candidate : candidates)
      if (hasFix(*candidate.finding))
        left.push_back(&candidate);
    return left;
  }

  /// Passes that read alike before the edit may differ after it: the library has branches too.
  Requests passesReachingEdits() {
    std::set<std::string> edited;
    for (const Candidate *candidate : remaining())
      edited.insert(candidate->files.begin(), candidate->files.end());
    hostUnits = hostUnitsReaching(project, edited);
    Requests requests;
    for (const Unit &unit : hostUnits)
      requests.push_back({&unit, {}});
    for (const Unit &unit : survey.units) {
      if (!unit.isCuda() || !unit.reachesAny(edited))
        continue;
      for (const Configuration &configuration : llvm::make_first_range(unit.scans))
        requests.push_back({&unit, configuration});
      for (const Configuration &probe : unit.probes)
        requests.push_back({&unit, probe});
    }
    return requests;
  }

  std::vector<Setback> parse(const EditPlan &plan, Requests requests) const {
    Overlay overlay;
    std::set<std::string> edited;
    for (const FileChange &change : plan.changes()) {
      overlay.replace(change.path, *change.after);
      edited.insert(change.path);
    }
    std::erase_if(requests, [&](const auto &request) { return !request.unit->reachesAny(edited); });
    std::vector<PassResult> results =
        project.run(Pass::Kind::Compile, requests, "parsing the edited text", overlay);

    Requests failed;
    for (auto [request, result] : llvm::zip_equal(requests, results))
      if (!result.errors.empty())
        failed.push_back(request);
    std::erase_if(results, [](const PassResult &result) { return result.errors.empty(); });
    std::vector<PassResult> originals =
        project.run(Pass::Kind::Compile, failed, "comparing errors");

    std::vector<Setback> setbacks;
    for (auto [request, result, original] : llvm::zip_equal(failed, results, originals)) {
      std::string unit = displayPath(request.unit->file);
      if (result.isCutShort)
        setbacks.push_back(
            {request,
             llvm::formatv("the edited text could not be parsed to its end in {0}: {1}", unit,
                           result.errors.front().message),
             true});
      else if (const PassError *error = addedError(original, result))
        setbacks.push_back({request,
                            llvm::formatv("{0} would no longer compile: {1}", unit, error->message),
                            false});
    }
    return setbacks;
  }

  Objection attempt(llvm::ArrayRef<Finding> fixes, const Requests &requests) const {
    llvm::Expected<EditPlan> plan = EditPlan::create(fixes, project.files);
    if (!plan)
      return llvm::toString(plan.takeError());
    std::vector<Setback> setbacks = parse(*plan, requests);
    return setbacks.empty() ? "" : setbacks.front().objection;
  }

  /// One failing pass is enough to find culprits by; the next round shows whether others remain.
  void dropCulprits(llvm::ArrayRef<Setback> setbacks) {
    std::set<Candidate *> tried;
    for (const Setback &setback : setbacks) {
      std::vector<Candidate *> suspects = remaining();
      std::erase_if(suspects, [&](const Candidate *candidate) {
        return !setback.request.unit->reachesAny(candidate->files);
      });
      if (llvm::all_of(suspects, [&](Candidate *suspect) { return tried.contains(suspect); }))
        continue;
      tried.insert(suspects.begin(), suspects.end());
      size_t before = remaining().size();
      if (!setback.isCutShort) {
        dropForIncludes(suspects, setback.request);
        dropForEdits(suspects, setback.request);
      }
      // With no culprit to be found, none of them is known to be safe.
      if (remaining().size() == before && &setback == setbacks.begin())
        for (Candidate *suspect : suspects)
          drop(*suspect, setback.objection);
    }
  }

  /// An include that clashes would otherwise be found anew for every call in its file.
  void dropForIncludes(llvm::ArrayRef<Candidate *> suspects, const Project::Request &request) {
    std::map<std::string, bool> includeFirst;
    for (const Candidate *suspect : suspects)
      for (const std::string &host : suspect->newIncludes)
        includeFirst[host] |= suspect->includeFirst;
    std::vector<Finding> includes;
    includes.reserve(includeFirst.size());
    for (const auto &[host, first] : includeFirst)
      includes.push_back({.needsInclude = {host}, .includeFirst = first});
    std::vector<Finding> passed;
    sift<Finding>(
        includes, passed, [&](llvm::ArrayRef<Finding> some) { return attempt(some, {request}); },
        [&](const Finding &include, const Objection &objection) {
          for (Candidate *suspect : suspects)
            if (suspect->newIncludes.contains(include.needsInclude.front()))
              drop(*suspect, objection);
        });
  }

  void dropForEdits(std::vector<Candidate *> suspects, const Project::Request &request) {
    std::erase_if(suspects, [](const Candidate *suspect) { return !hasFix(*suspect->finding); });
    std::vector<Candidate *> passed;
    sift<Candidate *>(
        suspects, passed,
        [&](llvm::ArrayRef<Candidate *> some) { return attempt(fixesOf(some), {request}); },
        [&](Candidate *suspect, const Objection &objection) { drop(*suspect, objection); });
  }

  void drop(Candidate &candidate, const std::string &reason) {
    Finding &finding = *candidate.finding;
    if (finding.repair) {
      finding.repair.reset();
      finding.notes.insert(finding.notes.end() - 1, {finding.at, "not changed: " + reason});
    } else if (!finding.edits.empty()) {
      finding.edits.clear();
      finding.needsInclude.clear();
      finding.message += "; not rewritten: " + reason;

      ++findings.dropped[reason];
    }
  }

  Findings &findings;
  Grades grades;
  const Survey &survey;
  const Project &project;
  std::vector<Candidate> candidates;
  std::vector<Unit> hostUnits;
};

} // namespace

llvm::Error dropUnsafeFixes(Findings &findings, Grades grades, const Survey &survey,
                            const Project &project) {
  return Trial(findings, grades, survey, project).run();
}

} // namespace fencelint
