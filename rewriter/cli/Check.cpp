#include "rewriter/cli/Commands.h"
#include "rewriter/cli/Report.h"
#include "rewriter/cli/Workbench.h"

namespace fencelint {

llvm::Expected<int> check(const Options &options) {
  llvm::Expected<Workbench> workbench = Workbench::open(options, Workbench::ThirdParty::Ignore);
  if (!workbench)
    return workbench.takeError();
  Project project = workbench->project();
  Survey survey = surveyProject(project, options.despiteErrors);
  Findings findings = collectFindings(survey.sites, project.files, options.checks);

  for (const Finding &finding : findings.list)
    printFinding(finding, project.files.text(finding.at.file), finding.at.offset, llvm::outs());
  printFailures(survey.failures, llvm::errs());
  if (!findings.list.empty())
    llvm::errs() << counted(findings.list.size(), "finding") << "; 'fencelint migrate' rewrites "
                 << findings.byVerdict[Refusal::None] << '\n';
  printAccount(survey, findings, llvm::errs());

  if (!survey.failures.empty())
    return couldNotFinish;
  return findings.list.empty() ? nothingToReport : findingsRemain;
}

} // namespace fencelint
