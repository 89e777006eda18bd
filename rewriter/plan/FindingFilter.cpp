#include "rewriter/plan/FindingFilter.h"

namespace fencelint {

FindingFilter::FindingFilter(const Survey &survey, const PathFilter &pathFilter,
                             TidyFiles &tidyFiles)
    : pathFilter(pathFilter), tidyFiles(tidyFiles) {
  for (const Unit &unit : survey.units) {
    // clang-tidy runs our checks on CUDA alone.
    if (unit.command.driver == Driver::Host)
      continue;
    Judge judge{&tidyFiles.rulesFor(unit.command.file),
                unit.isLoneHeader ? llvm::StringRef() : llvm::StringRef(unit.file)};
    for (const std::string &file : unit.reached)
      byFile[file].push_back(judge);
    for (const Finding &fault : unit.faults)
      views[{fault.at, fault.check}].emplace_back(judge, &fault);
  }
}

bool FindingFilter::Judge::reports(const Finding &finding) const {
  auto isShown = [&](const auto &part) {
    return part.at.file == mainFile || rules->showsHeader(part.at.file);
  };
  return rules->selects(finding.check, finding.formalOnly) &&
         (isShown(finding) || llvm::any_of(finding.notes, isShown));
}

bool FindingFilter::isStrictAbout(const Finding &fault) const {
  auto seen = views.find({fault.at, fault.check});
  return seen != views.end() && llvm::any_of(seen->second, [&](const auto &view) {
           return view.first.rules->strict.contains(fault.check);
         });
}

const Rules *FindingFilter::hiddenBy(const Finding &finding) {
  const std::string &file = finding.at.file;
  std::vector<std::pair<Judge, const Finding *>> cases;
  if (auto seen = views.find({finding.at, finding.check}); seen != views.end())
    cases = seen->second;
  else if (auto judges = byFile.find(file); judges != byFile.end())
    for (const Judge &judge : judges->second)
      cases.emplace_back(judge, &finding);

  // A header that the user names is a main file too, as it would be for clang-tidy.
  bool isMain = llvm::any_of(cases, [&](const auto &one) { return one.first.mainFile == file; });
  if (pathFilter.isNamed(file) && !isMain)
    cases.emplace_back(Judge{&tidyFiles.rulesFor(file), file}, &finding);
  if (cases.empty())
    cases.emplace_back(Judge{&tidyFiles.rulesFor(file)}, &finding);

  if (llvm::any_of(cases, [](const auto &one) { return one.first.reports(*one.second); }))
    return nullptr;
  auto configured =
      llvm::find_if(cases, [](const auto &one) { return !one.first.rules->source.empty(); });
  return (configured == cases.end() ? cases.front() : *configured).first.rules;
}

} // namespace fencelint
