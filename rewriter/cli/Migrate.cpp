#include "checks/CheckNames.h"
#include "rewriter/cli/Commands.h"
#include "rewriter/cli/Report.h"
#include "rewriter/cli/Workbench.h"
#include "rewriter/diff/UnifiedDiff.h"
#include "rewriter/plan/BuildJobs.h"
#include "rewriter/plan/Commit.h"
#include "rewriter/plan/EditPlan.h"
#include "rewriter/plan/Mending.h"
#include "rewriter/support/Files.h"

#include "llvm/Support/Program.h"

namespace fencelint {
namespace {

/// A repair is meant to change the machine code, so only the exact rewrites are compared.
llvm::Expected<int> verifyRewrites(const Options &options, const Project &project,
                                   const Survey &survey, const Findings &findings,
                                   std::string &report) {
  llvm::Expected<EditPlan> exact = EditPlan::create(findings.list, project.files);
  if (!exact)
    return exact.takeError();
  if (!options.verify || exact->changes().empty())
    return nothingToReport;
  llvm::raw_string_ostream out(report);
  return runComparison(options, out, [&](const VerifyOptions &how) {
    return verifyChanges(exact->changes(), jobsAffectedBy(exact->changes(), survey.units),
                         project.commands.toolchain(), how);
  });
}

std::vector<Finding> movedBy(const EditPlan &plan, std::vector<Finding> findings) {
  for (Finding &finding : findings) {
    finding.at.offset = plan.offsetAfter(finding.at);
    for (Note &note : finding.notes)
      note.at.offset = plan.offsetAfter(note.at);
  }
  return findings;
}

void printRepairs(const Options &options, size_t mended, size_t faults, bool written,
                  llvm::raw_ostream &out) {
  if (mended != 0)
    out << (written ? "repaired " : "would repair ") << counted(mended, "ordering fault")
        << (options.verify ? "; machine code is compared without the repairs\n" : "\n");
  if (faults > mended)
    out << "left " << counted(faults - mended, "ordering fault")
        << (options.repair ? " with no safe edit; see the notes\n" : "; see --repair\n");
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
  Findings findings;
  Selection selection{options.checks, options.strict};
  if (options.tighten)
    selection.addedDefaults.insert(std::begin(tighteningChecks), std::end(tighteningChecks));
  if (llvm::Error error = collectFindingsToEdit(survey, project, selection).moveInto(findings))
    return error;
  Mending mending = mend(findings, survey.sites, project.files, options.repair, options.tighten);
  llvm::Expected<EditPlan> plan = EditPlan::create(mending.fixes, project.files);
  if (!plan)
    return plan.takeError();
  llvm::ArrayRef<FileChange> changes = plan->changes();
  printFailures(survey.failures, toolchain, llvm::errs());

  std::string proof;
  llvm::Expected<int> verdict = verifyRewrites(options, project, survey, findings, proof);
  if (!verdict)
    return verdict.takeError();

  bool write = !options.diff && *verdict == nothingToReport;
  if (llvm::Error error = write ? commitChanges(changes) : llvm::Error::success())
    return error;
  for (Finding &finding : mending.left)
    finding.trace.clear();
  SourceFiles rewritten;
  printFindings(write ? movedBy(*plan, mending.left) : mending.left,
                write ? rewritten : project.files, options.colour, llvm::outs());
  if (options.whyKept)
    printRemarks(write ? movedBy(*plan, survey.remarks) : survey.remarks,
                 write ? rewritten : project.files, llvm::errs());
  if (options.diff)
    for (const FileChange &change : changes)
      llvm::outs() << unifiedDiff(displayPath(change.path), *change.before, *change.after);

  llvm::raw_ostream &summary = options.diff ? llvm::errs() : llvm::outs();
  unsigned rewritable = findings.byVerdict[Refusal::None];
  summary << (write ? "rewrote " : "would rewrite ") << counted(rewritable, "call") << " in "
          << counted(changes.size(), "file") << '\n';
  printRepairs(options, mending.mended, findings.faults.size(), write, summary);
  if (mending.tightened != 0)
    summary << (write ? "made " : "would make ") << counted(mending.tightened, "tightening")
            << (options.verify ? "; machine code is compared without them\n" : "\n");
  printAccount(survey, findings, summary);
  summary << proof;
  if (*verdict != nothingToReport)
    summary << "nothing was written; --exclude or NOLINT leaves out what is in the way\n";
  else if (!changes.empty())
    printIncludeAdvice(toolchain, summary);

  if (!survey.failures.empty())
    return couldNotFinish;
  return std::max(*verdict, mending.left.empty() ? nothingToReport : findingsRemain);
}

} // namespace fencelint
