#include "rewriter/cli/Commands.h"
#include "rewriter/cli/Report.h"
#include "rewriter/cli/Workbench.h"
#include "rewriter/diff/UnifiedDiff.h"
#include "rewriter/plan/BuildJobs.h"
#include "rewriter/plan/Commit.h"
#include "rewriter/plan/EditPlan.h"
#include "rewriter/support/Files.h"

#include "llvm/Support/Program.h"

namespace fencelint {
namespace {

/// Warns of each call that stays, at its place in the files as they are now.
void printLeftovers(const Findings &findings, const EditPlan *applied, SourceFiles &files) {
  std::map<std::string, SourceText> rewritten;
  if (applied)
    for (const FileChange &change : applied->changes())
      rewritten.try_emplace(change.path, change.path, *change.after);
  for (const Finding &finding : findings.list) {
    if (!finding.edits.empty())
      continue;
    if (auto text = rewritten.find(finding.at.file); text != rewritten.end())
      printFinding(finding, text->second, applied->offsetAfter(finding.at), llvm::outs());
    else
      printFinding(finding, files.text(finding.at.file), finding.at.offset, llvm::outs());
  }
}

void printIncludeAdvice(const Toolchain &toolchain, llvm::raw_ostream &out) {
  out << "rewritten files include <scoped/atomic.h>: compile with ";
  llvm::sys::printArg(out, "-I" + toolchain.libraryInclude, /*Quote=*/false);
  out << ", or run 'fencelint vendor DIR' and compile with -IDIR\n";
}

} // namespace

llvm::Expected<int> migrate(const Options &options) {
  llvm::Expected<Workbench> workbench = Workbench::open(options, Workbench::ThirdParty::Ignore);
  if (!workbench)
    return workbench.takeError();
  Project project = workbench->project();
  const Toolchain &toolchain = project.commands.toolchain();
  Survey survey = surveyProject(project, options.despiteErrors);
  Findings findings = collectFindings(survey.sites, project.files, options.checks);
  llvm::Expected<EditPlan> plan = EditPlan::create(findings.list, project.files);
  if (!plan)
    return plan.takeError();
  llvm::ArrayRef<FileChange> changes = plan->changes();
  printFailures(survey.failures, llvm::errs());

  std::string proof;
  llvm::Expected<int> verdict = nothingToReport;
  if (llvm::raw_string_ostream out(proof); options.verify && !changes.empty())
    verdict = runComparison(options, out, [&](const VerifyOptions &how) {
      return verifyChanges(changes, jobsAffectedBy(changes, survey.units), toolchain, how);
    });
  if (!verdict)
    return verdict.takeError();

  bool write = !options.diff && *verdict == nothingToReport;
  if (llvm::Error error = write ? commitChanges(changes) : llvm::Error::success())
    return error;
  printLeftovers(findings, write ? &*plan : nullptr, project.files);
  if (options.diff)
    for (const FileChange &change : changes)
      llvm::outs() << unifiedDiff(displayPath(change.path), *change.before, *change.after);

  llvm::raw_ostream &summary = options.diff ? llvm::errs() : llvm::outs();
  unsigned rewritable = findings.byVerdict[Refusal::None];
  summary << (write ? "rewrote " : "would rewrite ") << counted(rewritable, "call") << " in "
          << counted(changes.size(), "file") << '\n';
  printAccount(survey, findings, summary);
  summary << proof;
  if (*verdict != nothingToReport)
    summary << "nothing was written; --exclude or NOLINT leaves out what is in the way\n";
  else if (!changes.empty())
    printIncludeAdvice(toolchain, summary);

  if (!survey.failures.empty())
    return couldNotFinish;
  return std::max(*verdict, findings.list.size() > rewritable ? findingsRemain : nothingToReport);
}

} // namespace fencelint
