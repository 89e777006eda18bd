#include "rewriter/report/Results.h"

#include "checks/CheckNames.h"
#include "checks/ordering/RepairSet.h"
#include "rewriter/plan/EditPlan.h"
#include "rewriter/support/Files.h"

#include "llvm/Support/FormatVariadic.h"

namespace fencelint {

std::vector<Edit> fixFor(const Finding &finding, const Sites &sites, SourceFiles &files) {
  if (!finding.repair)
    return finding.edits.empty() ? std::vector<Edit>() : editsWithIncludes(finding, files);
  RepairSet repairs(sites, [&](const std::string &path) -> auto & { return files.text(path); }, {});
  return repairs.add(*finding.repair) ? editsWithIncludes(repairs.fixes(), files)
                                      : std::vector<Edit>();
}

llvm::StringRef gradeOf(const Finding &finding) {
  if (llvm::is_contained(tighteningChecks, finding.check))
    return "tighten";
  return finding.repair ? "repair" : "exact";
}

std::string messageWithNotes(const Finding &finding, const Results &results) {
  std::string text = finding.message;
  for (const Note &note : finding.notes)
    text += llvm::formatv("\n{0}:{1}: {2}", displayPath(note.at.file),
                          results.lineAndColumn(note.at).first, note.message);
  return text;
}

std::string messageFor(const Failure &failure) {
  const PassError &error = failure.error;
  if (error.line == 0)
    return "not analysed: " + error.message;
  return llvm::formatv("not analysed: {0}:{1}:{2}: {3}",
                       displayPath(error.file.empty() ? failure.file : error.file), error.line,
                       error.column, error.message);
}

} // namespace fencelint
