#include "rewriter/cli/Commands.h"
#include "rewriter/cli/Report.h"
#include "rewriter/cli/Workbench.h"
#include "rewriter/plan/Mending.h"

namespace fencelint {

llvm::Expected<int> check(const Options &options) {
  llvm::Expected<Workbench> workbench = Workbench::open(options, Workbench::ThirdParty::Ignore);
  if (!workbench)
    return workbench.takeError();
  Project project = workbench->project();
  Survey survey = surveyProject(project, options.despiteErrors);
  Findings findings;
  Selection selection{options.checks, options.strict, options.reportUnusedSuppressions};
  if (llvm::Error error = collectFindings(survey, project, selection).moveInto(findings))
    return error;

  std::vector<Finding> all = findings.list;
  llvm::append_range(all, findings.comments);
  llvm::append_range(all, findings.faults);
  llvm::append_range(all, findings.unsupported);
  printFindings(all, project.files, nullptr, llvm::outs());
  printFailures(survey.failures, llvm::errs());
  if (!findings.list.empty())
    llvm::errs() << counted(findings.list.size(), "finding") << "; 'fencelint migrate' rewrites "
                 << findings.byVerdict[Refusal::None] << '\n';
  if (!findings.faults.empty())
    llvm::errs() << counted(findings.faults.size(), "ordering fault")
                 << "; 'fencelint migrate --repair' mends "
                 << mend(findings, survey.sites, project.files, /*repair=*/true).mended << '\n';
  printAccount(survey, findings, llvm::errs());

  if (!survey.failures.empty())
    return couldNotFinish;
  return all.empty() ? nothingToReport : findingsRemain;
}

} // namespace fencelint
