#include "checks/UnitFindings.h"

#include "checks/legacy/IncludePoint.h"
#include "checks/legacy/Operations.h"
#include "checks/legacy/SiteSurvey.h"
#include "checks/ordering/OrderingFindings.h"
#include "checks/ordering/RepairSet.h"
#include "checks/text/Suppressions.h"

#include "clang/Lex/Preprocessor.h"
#include "llvm/Support/SaveAndRestore.h"

namespace fencelint {

std::shared_ptr<UnitFindings> UnitFindings::of(clang::Preprocessor &preprocessor) {
  thread_local std::weak_ptr<UnitFindings> current;
  std::shared_ptr<UnitFindings> unit = current.lock();
  if (!unit || &unit->preprocessor != &preprocessor)
    current = unit = std::make_shared<UnitFindings>(preprocessor);
  return unit;
}

UnitFindings::UnitFindings(clang::Preprocessor &preprocessor)
    : preprocessor(preprocessor),
      files(preprocessor.getSourceManager(),
            [&sources = preprocessor.getSourceManager()](clang::FileID file, llvm::StringRef) {
              return !sources.isInSystemHeader(sources.getLocForStartOfFile(file));
            }),
      facts(preprocessor, files) {
  preprocessor.setTokenWatcher([this](const clang::Token &token) { facts.observe(token); });
}

std::vector<Finding> UnitFindings::report(llvm::StringRef check, clang::ASTContext &ast) {
  if (!sites)
    sites = surveySites(ast, preprocessor, facts, files);
  if (llvm::is_contained(legacyChecks, check))
    return reportLegacy(check);
  if (!faults)
    faults = findOrderingFaults(ast, preprocessor, facts, files, *sites);
  std::vector<Finding> findings;
  llvm::copy_if(*faults, std::back_inserter(findings),
                [&](const Finding &finding) { return finding.check == check; });
  return findings;
}

std::vector<Finding> UnitFindings::reportLegacy(llvm::StringRef check) {
  std::vector<Finding> findings;
  std::map<std::string, Suppressions> suppressions;
  for (const auto &[at, site] : *sites) {
    if (site.isForeign() || findOperation(site.name)->check() != check)
      continue;
    const SourceText &text = files.text(files.file(at.file));
    Finding &finding = findings.emplace_back(describe(text, at.offset, site));
    if (!suppressions.try_emplace(at.file, text).first->second.covers(check, at.offset))
      addIncludes(finding);
  }
  return findings;
}

void UnitFindings::addIncludes(Finding &fix) {
  for (const std::string &host : fix.needsInclude)
    if (filesWithInclude.insert(host).second)
      if (std::optional<Edit> include =
              includeLibrary(files.text(files.file(host)), fix.includeFirst))
        fix.edits.push_back(std::move(*include));
}

std::vector<Edit> UnitFindings::repairEdits(const Finding &finding) {
  RepairSet repairs(
      *sites, [&](const std::string &path) -> auto & { return files.text(files.file(path)); }, {});
  if (!finding.repair || !repairs.add(*finding.repair))
    return {};
  // A repair may go unapplied, so it must not take an include away from an exact fix.
  llvm::SaveAndRestore served(filesWithInclude);
  std::vector<Edit> edits;
  for (Finding &fix : repairs.fixes()) {
    addIncludes(fix);
    llvm::append_range(edits, fix.edits);
  }
  return edits;
}

clang::SourceLocation UnitFindings::location(const Position &position) const {
  return preprocessor.getSourceManager().getComposedLoc(files.file(position.file), position.offset);
}

} // namespace fencelint
