// `fencelint migrate`.

#include "checks/core/CheckTable.h"
#include "rewriter/cli/Commands.h"
#include "rewriter/cli/ProjectContext.h"
#include "rewriter/cli/Report.h"
#include "rewriter/diff/UnifiedDiff.h"
#include "rewriter/plan/Commit.h"
#include "rewriter/plan/EditPlan.h"
#include "rewriter/plan/FixSelection.h"
#include "rewriter/plan/Respelling.h"
#include "rewriter/plan/Staging.h"
#include "rewriter/plan/TrialParse.h"
#include "rewriter/plan/UnitComparisons.h"
#include "rewriter/support/Files.h"
#include "rewriter/support/TemporaryFolder.h"

#include "llvm/Support/Program.h"

namespace fencelint {
namespace {

/// The edits that a run would make, and what they leave.
struct Proposal {
  Findings findings;
  FixSelection selected;
  EditPlan plan;
};

llvm::Expected<Proposal> propose(const Options &options, const Project &project,
                                 const Survey &survey) {
  Findings findings;
  Selection selection{options.checks, options.strict};
  if (options.tighten)
    selection.addedDefaults.insert(std::begin(tighteningChecks), std::end(tighteningChecks));
  if (llvm::Error error = collectFindingsToEdit(survey, project, selection).moveInto(findings))
    return error;
  Grades grades{options.repair, options.tighten};
  if (llvm::Error error = dropUnsafeFixes(findings, grades, survey, project))
    return error;
  FixSelection selected = selectFixes(findings, survey.sites, project.files, grades);
  llvm::Expected<EditPlan> plan = EditPlan::create(selected.fixes, project.files);
  if (!plan)
    return plan.takeError();
  return Proposal{std::move(findings), std::move(selected), std::move(*plan)};
}

/// The exact rewrites must keep the machine code. Repairs and tightenings are meant to change it,
/// so the whole plan has only to build. Replaces the proposal if another spelling is needed.
llvm::Expected<int> verifyProposal(const Options &options, const Project &project, Survey &survey,
                                   Proposal &proposal, std::string &report) {
  UnitComparisons comparisons(survey.units, project.commands.toolchain());
  llvm::raw_string_ostream out(report);
  auto build = [&](llvm::ArrayRef<FileChange> changes, auto *print) {
    auto compare = [&](const VerifyOptions &how) { return comparisons.compare(changes, how); };
    return runComparison(options, out, compare, print);
  };
  for (;;) {
    llvm::Expected<EditPlan> exact = EditPlan::create(proposal.findings.list, project.files);
    if (!exact)
      return exact.takeError();
    llvm::Expected<int> verdict =
        exact->changes().empty() ? nothingToReport : build(exact->changes(), reportVerification);
    if (!verdict)
      return verdict;
    if (*verdict == nothingToReport)
      return proposal.plan.changes() == exact->changes()
                 ? nothingToReport
                 : build(proposal.plan.changes(), reportBuilds);
    if (!respellAsFunctions(project, comparisons.differing(), survey.sites))
      return verdict;
    report.clear();
    if (llvm::Error error = propose(options, project, survey).moveInto(proposal))
      return error;
  }
}

void printRespelled(const Findings &findings, const edit::Sites &sites, llvm::raw_ostream &out) {
  std::set<std::string> files;
  for (const Finding &call : findings.list)
    if (!call.edits.empty() && sites.at(call.at).asFunction)
      files.insert(printablePath(call.at.file));
  for (const std::string &file : files)
    out << file
        << ": calls are spelled as functions, because 'atomic_ref' changed the machine code\n";
}

/// What a run that was killed has left, in the project and among the temporary files.
void clearLeftovers(const Project &project, const Survey &survey) {
  std::vector<std::string> files = project.pathFilter.files();
  for (const Unit &unit : survey.units)
    llvm::copy_if(unit.reached, std::back_inserter(files), [&](const std::string &file) {
      return !isSourceFile(file) && project.pathFilter.contains(file);
    });
  removeAbandonedStaging(files);
  TemporaryFolder::removeAbandoned();
}

std::vector<Finding> movedBy(const EditPlan &plan, std::vector<Finding> findings) {
  for (Finding &finding : findings) {
    finding.at.offset = plan.offsetAfter(finding.at);
    for (Note &note : finding.notes)
      note.at.offset = plan.offsetAfter(note.at);
  }
  return findings;
}

void printChanges(const Options &options, const Findings &findings, const FixSelection &selected,
                  llvm::ArrayRef<FileChange> changes, bool written, llvm::raw_ostream &out) {
  size_t calls =
      llvm::count_if(findings.list, [](const Finding &call) { return !call.edits.empty(); });
  out << (written ? "rewrote " : "would rewrite ") << counted(calls, "call") << " in "
      << counted(changes.size(), "file") << '\n';
  for (const FileChange &change : changes)
    out << "  " << printablePath(change.path) << '\n';
  if (selected.mended != 0)
    out << (written ? "repaired " : "would repair ") << counted(selected.mended, "ordering fault")
        << (options.verify ? "; machine code is compared without the repairs\n" : "\n");
  if (size_t left = findings.faults.size() - selected.mended; left != 0)
    out << "left " << counted(left, "ordering fault")
        << (options.repair ? " with no safe edit; see the notes\n" : "; see --repair\n");
  if (selected.tightened != 0)
    out << (written ? "made " : "would make ") << counted(selected.tightened, "tightening")
        << (options.verify ? "; machine code is compared without them\n" : "\n");
}

void printIncludeAdvice(const Toolchain &toolchain, llvm::raw_ostream &out) {
  out << "rewritten files include <scoped/atomic.h>: compile with ";
  llvm::sys::printArg(out, "-I" + toolchain.libraryInclude, /*Quote=*/false);
  out << ", or run 'fencelint vendor DIR' and compile with -IDIR\n";
}

} // namespace

llvm::Expected<int> migrate(const Options &options) {
  llvm::Expected<ProjectContext> context =
      ProjectContext::open(options, ProjectContext::ThirdParty::Ignore);
  if (!context)
    return context.takeError();
  Project project = context->project();
  const Toolchain &toolchain = project.commands.toolchain();
  Survey survey = surveyProject(project, options.despiteErrors);
  if (llvm::Error error = requireSomethingExamined(survey, project))
    return error;
  if (!options.diff)
    clearLeftovers(project, survey);
  llvm::Expected<Proposal> proposal = propose(options, project, survey);
  if (!proposal)
    return proposal.takeError();
  printFailures(survey.failures, toolchain, llvm::errs());

  std::string proof;
  llvm::Expected<int> verdict =
      options.verify ? verifyProposal(options, project, survey, *proposal, proof) : nothingToReport;
  if (!verdict)
    return verdict.takeError();

  auto &[findings, selected, plan] = *proposal;
  llvm::ArrayRef<FileChange> changes = plan.changes();
  bool write = !options.diff && *verdict == nothingToReport;
  if (llvm::Error error = write ? commitChanges(changes) : llvm::Error::success())
    return error;
  for (Finding &finding : selected.left)
    finding.trace.clear();
  SourceFiles rewritten;
  printFindings(write ? movedBy(plan, selected.left) : selected.left,
                write ? rewritten : project.files, options.colour, llvm::outs());
  if (options.whyKept)
    printRemarks(write ? movedBy(plan, survey.remarks) : survey.remarks,
                 write ? rewritten : project.files, llvm::errs());
  if (options.diff)
    for (const FileChange &change : changes)
      llvm::outs() << unifiedDiff(displayPath(change.path), *change.before, *change.after);

  llvm::raw_ostream &summary = options.diff ? llvm::errs() : llvm::outs();
  printChanges(options, findings, selected, changes, write, summary);
  printAccount(survey, findings, summary);
  if (*verdict == nothingToReport)
    printRespelled(findings, survey.sites, summary);
  summary << proof;
  if (*verdict != nothingToReport)
    summary << "nothing was written; --exclude or NOLINT leaves out what is in the way\n";
  else if (!changes.empty())
    printIncludeAdvice(toolchain, summary);

  if (!survey.failures.empty() || !findings.notAnalysed.empty())
    return couldNotFinish;
  return std::max(*verdict, selected.left.empty() ? nothingToReport : findingsRemain);
}

} // namespace fencelint
