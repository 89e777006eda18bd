#include "rewriter/plan/EditPlan.h"

#include "checks/edit/IncludePoint.h"
#include "rewriter/support/Files.h"

namespace fencelint {

std::vector<Edit> editsWithIncludes(llvm::ArrayRef<Finding> findings, SourceFiles &files) {
  std::vector<Edit> edits;
  std::map<std::string, bool> includeFirstByHost;
  for (const Finding &finding : findings) {
    llvm::append_range(edits, finding.edits);
    for (const std::string &host : finding.needsInclude)
      includeFirstByHost[host] |= finding.includeFirst;
  }
  for (const auto &[host, first] : includeFirstByHost)
    if (std::optional<Edit> include = edit::includeLibrary(files.text(host), first))
      edits.push_back(std::move(*include));
  llvm::sort(edits);
  return edits;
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
