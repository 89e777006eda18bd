// `fencelint check`.

#include "rewriter/cli/BaselineGate.h"
#include "rewriter/cli/Commands.h"
#include "rewriter/cli/ProjectContext.h"
#include "rewriter/cli/Report.h"
#include "rewriter/plan/FixSelection.h"
#include "rewriter/report/RunCoverage.h"

#include "llvm/ADT/StringSwitch.h"

namespace fencelint {
namespace {

/// Removes the findings that a baseline has passed.
void keepOnly(const std::vector<Result> &results, Findings &findings) {
  std::set<std::pair<Position, llvm::StringRef>> kept;
  for (const Result &result : results)
    kept.emplace(result.finding.at, result.finding.check);
  for (std::vector<Finding> *list : {&findings.list, &findings.faults, &findings.unsupported,
                                     &findings.tightenings, &findings.notAnalysed})
    std::erase_if(
        *list, [&](const Finding &finding) { return !kept.contains({finding.at, finding.check}); });
}

void printResults(const Options &options, std::vector<Result> results, const Survey &survey,
                  SourceFiles &files) {
  std::vector<Finding> findings;
  for (Result &result : results) {
    if (!options.explain)
      result.finding.trace.clear();
    findings.push_back(result.finding);
  }
  if (options.format == "text") {
    printFindings(findings, files, options.colour, llvm::outs());
  } else {
    for (Result &result : results)
      result.fix = fixFor(result.finding, survey.sites, files);
    llvm::StringSwitch<decltype(&printJson)>(options.format)
        .Case("sarif", printSarif)
        .Case("github", printGitHub)
        .Case("gitlab", printGitLab)
        .Default(printJson)({std::move(results), survey.failures, survey.passedOver,
                             survey.uninstantiated, survey.inactive, files},
                            llvm::outs());
  }
  if (options.statistics)
    printStatistics(findings, options.format == "text" ? llvm::outs() : llvm::errs());
}

void printAsides(const Options &options, const Survey &survey, const Toolchain &toolchain,
                 const BaselineGate &gate) {
  // GitHub reads commands from standard error too, so users' text goes only through its escapes.
  if (options.format == "github") {
    for (const std::string &remark : gate.remarks())
      printGitHubNotice(remark, llvm::outs());
    return;
  }
  printFailures(survey.failures, toolchain, llvm::errs());
  for (const std::string &remark : gate.remarks())
    llvm::errs() << printable(remark) << '\n';
}

void printSummary(const Survey &survey, const Findings &findings, SourceFiles &files) {
  if (!findings.list.empty())
    llvm::errs() << counted(findings.list.size(), "finding") << "; 'fencelint migrate' rewrites "
                 << llvm::count_if(findings.list,
                                   [](const Finding &finding) { return !finding.edits.empty(); })
                 << '\n';
  if (!findings.faults.empty())
    llvm::errs() << counted(findings.faults.size(), "ordering fault")
                 << "; 'fencelint migrate --repair' mends "
                 << selectFixes(findings, survey.sites, files, {.repair = true}).mended << '\n';
  if (!findings.tightenings.empty())
    llvm::errs() << counted(findings.tightenings.size(), "tightening")
                 << "; 'fencelint migrate --tighten' makes "
                 << selectFixes(findings, survey.sites, files, {.tighten = true}).tightened << '\n';
  printAccount(survey, findings, llvm::errs());
}

} // namespace

llvm::Expected<int> check(const Options &options) {
  llvm::Expected<BaselineGate> gate = BaselineGate::open(options);
  if (!gate)
    return gate.takeError();
  llvm::Expected<ProjectContext> context =
      ProjectContext::open(options, ProjectContext::ThirdParty::Ignore);
  if (!context)
    return context.takeError();
  Project project = context->project();
  Survey survey = surveyProject(project, options.despiteErrors);
  if (llvm::Error error = requireSomethingExamined(survey, project))
    return error;

  Findings findings;
  Selection selection{options.checks, options.strict, options.reportUnusedSuppressions};
  if (llvm::Error error = collectFindings(survey, project, selection).moveInto(findings))
    return error;

  std::vector<Finding> all = findings.list;
  llvm::append_range(all, findings.comments);
  llvm::append_range(all, findings.faults);
  llvm::append_range(all, findings.unsupported);
  llvm::append_range(all, findings.tightenings);
  llvm::append_range(all, findings.notAnalysed);
  sortForReport(all);
  RunCoverage coverage(survey, project.pathFilter, selection, !options.exclusions.empty());
  llvm::Expected<std::vector<Result>> results = gate->pass(all, project.files, coverage);
  if (!results)
    return results.takeError();

  printResults(options, *results, survey, project.files);
  printAsides(options, survey, project.commands.toolchain(), *gate);
  std::erase_if(survey.remarks, [&](const Finding &remark) {
    return remark.check != eventDumpRemark && !options.whyKept;
  });
  printRemarks(survey.remarks, project.files,
               options.format == "text" ? llvm::outs() : llvm::errs());
  keepOnly(*results, findings);
  printSummary(survey, findings, project.files);
  if (!survey.failures.empty() || !findings.notAnalysed.empty())
    return couldNotFinish;
  return results->empty() ? nothingToReport : findingsRemain;
}

} // namespace fencelint
