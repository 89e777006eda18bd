#include "rewriter/plan/EditPlan.h"

#include "checks/edit/IncludePoint.h"
#include "rewriter/support/Files.h"

namespace fencelint {

std::vector<Edit> editsWithIncludes(llvm::ArrayRef<Finding> findings, SourceFiles &files) {
  return edit::editsWithIncludes(
      findings,
      [&](const std::string &path) -> const source::SourceText & { return files.text(path); });
}

llvm::Expected<EditPlan> EditPlan::create(llvm::ArrayRef<Finding> findings, SourceFiles &files) {
  EditPlan plan;
  for (const Edit &edit : editsWithIncludes(findings, files))
    plan.edits[edit.at.file].push_back(edit);

  for (const auto &[path, edits] : plan.edits) {
    llvm::StringRef before = files.text(path).bytes();
    std::string after;
    unsigned copied = 0;
    for (const Edit &edit : edits) {
      if (edit.at.offset < copied)
        return llvm::createStringError(displayPath(path) + ": two edits overlap; this is a bug");
      after += before.slice(copied, edit.at.offset);
      after += edit.text;
      copied = edit.at.offset + edit.length;
    }
    after += before.substr(copied);
    plan.fileChanges.push_back({path, before.str(), std::move(after)});
  }
  return plan;
}

unsigned EditPlan::offsetAfter(const Position &position) const {
  unsigned offset = position.offset;
  if (auto found = edits.find(position.file); found != edits.end())
    for (const Edit &edit : found->second)
      if (edit.at.offset + edit.length <= position.offset)
        offset += edit.text.size() - edit.length;
  return offset;
}

} // namespace fencelint
