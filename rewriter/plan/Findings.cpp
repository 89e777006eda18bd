#include "rewriter/plan/Findings.h"

#include "checks/cuda/Operations.h"
#include "checks/rules/legacy/LegacyCalls.h"
#include "checks/source/Suppressions.h"
#include "rewriter/plan/UnusedSuppressions.h"
#include "rewriter/support/Files.h"

#include "llvm/Support/FormatVariadic.h"

namespace fencelint {
namespace {

class Collector {
public:
  Collector(const Survey &survey, const Project &project, const Selection &selection)
      : survey(survey), project(project), selection(selection), tidyFiles(selection),
        findingFilter(survey, project.pathFilter, tidyFiles) {}

  llvm::Expected<Findings> collect() {
    for (const Finding &fault : survey.faults)
      if (judge(fault) == Fate::Reported)
        listFor(fault.check).push_back(withReportedExposures(fault));
    for (const auto &[at, site] : survey.sites)
      addSite(at, site);
    if (selection.unusedSuppressions)
      findings.comments = findUnusedSuppressions(survey, project, findingFilter);
    for (const auto &[file, comments] : suppressions)
      if (filesWithChecksOn.contains(file))
        llvm::append_range(findings.comments, comments.unmatchedBlocks());
    findings.warnings = tidyFiles.warnings();
    if (llvm::Error error = tidyFiles.error())
      return error;
    return std::move(findings);
  }

private:
  enum class Fate { Reported, Suppressed, Hidden };

  std::vector<Finding> &listFor(llvm::StringRef check) {
    if (llvm::is_contained(tighteningChecks, check))
      return findings.tightenings;
    if (check == notAnalysedCheck)
      return findings.notAnalysed;
    return check == unsupportedTargetCheck ? findings.unsupported : findings.faults;
  }

  Finding withReportedExposures(Finding fault) {
    if (!findingFilter.isStrictAbout(fault))
      std::erase_if(fault.exposures, std::mem_fn(&Exposure::formalOnly));
    return fault;
  }

  void addSite(const Position &at, const edit::Site &site) {
    if (site.isForeign()) {
      ++findings.foreign;
      return;
    }
    Finding finding = legacy::describe(project.files.text(at.file), at.offset, site);
    Fate fate = judge(finding);
    findings.suppressed += fate == Fate::Suppressed;
    if (fate != Fate::Reported)
      return;
    ++findings.byVerdict[site.verdict()];
    findings.list.push_back(std::move(finding));
  }

  Fate judge(const Finding &finding) {
    const Rules *hider = findingFilter.hiddenBy(finding);
    if (!hider)
      filesWithChecksOn.insert(finding.at.file);
    else if (!tidyFiles.unconfigured().selects(finding.check, finding.formalOnly))
      return Fate::Suppressed;
    if (hasComment(finding))
      return Fate::Suppressed;
    if (!hider)
      return Fate::Reported;
    ++findings.hidden[hider->source];
    return Fate::Hidden;
  }

  bool hasComment(const Finding &finding) {
    const auto &[file, offset] = finding.at;
    const source::SourceText &text = project.files.text(file);
    source::Suppressions &comments = suppressions.try_emplace(file, text).first->second;
    return comments.covers(finding.check, offset) ||
           comments.covers(finding.check, anchor(text, offset));
  }

  const Survey &survey;
  const Project &project;
  const Selection &selection;
  TidyFiles tidyFiles;
  FindingFilter findingFilter;
  std::map<std::string, source::Suppressions> suppressions;
  std::set<std::string> filesWithChecksOn;
  Findings findings;
};

} // namespace

llvm::Expected<Findings> collectFindings(const Survey &survey, const Project &project,
                                         const Selection &selection) {
  return Collector(survey, project, selection).collect();
}

llvm::Expected<Findings> collectFindingsToEdit(const Survey &survey, const Project &project,
                                               const Selection &selection) {
  llvm::Expected<Findings> findings = collectFindings(survey, project, selection);
  if (!findings)
    return findings;
  for (const Finding &comment : findings->comments) {
    if (comment.check != source::unmatchedBlockCheck)
      continue;
    auto [line, column] = project.files.text(comment.at.file).lineAndColumn(comment.at.offset);
    return llvm::createStringError(llvm::formatv("{0}:{1}:{2}: {3}; nothing was written",
                                                 displayPath(comment.at.file), line, column,
                                                 comment.message));
  }
  return findings;
}

} // namespace fencelint
