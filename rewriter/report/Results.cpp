#include "rewriter/report/Results.h"

#include "checks/core/CheckTable.h"
#include "checks/edit/RepairSet.h"
#include "rewriter/plan/EditPlan.h"
#include "rewriter/support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace fencelint {

std::vector<Edit> fixFor(const Finding &finding, const edit::Sites &sites, SourceFiles &files) {
  if (!finding.repair)
    return finding.edits.empty() ? std::vector<Edit>() : editsWithIncludes(finding, files);
  edit::RepairSet repairs(sites,
                          [&](const std::string &path) -> auto & { return files.text(path); }, {});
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

bool isFault(const Finding &finding) {
  return llvm::is_contained(orderingChecks, finding.check) ||
         finding.check == unsupportedTargetCheck;
}

llvm::ArrayRef<PassError> errorsToShow(const Failure &failure) {
  constexpr size_t most = 5;
  return llvm::ArrayRef(failure.errors).take_front(most);
}

std::string messageFor(const Failure &failure) {
  std::vector<std::string> lines;
  for (const PassError &error : errorsToShow(failure))
    lines.push_back(error.line == 0
                        ? error.message
                        : llvm::formatv("{0}:{1}:{2}: {3}",
                                        displayPath(error.file.empty() ? failure.file : error.file),
                                        error.line, error.column, error.message)
                              .str());
  return "not analysed: " + llvm::join(lines, "\n");
}

} // namespace fencelint
