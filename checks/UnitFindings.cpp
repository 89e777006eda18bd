#include "checks/UnitFindings.h"

#include "checks/legacy/IncludePoint.h"
#include "checks/legacy/Operations.h"
#include "checks/legacy/SiteSurvey.h"
#include "checks/text/Suppressions.h"

#include "clang/Lex/Preprocessor.h"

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

  std::vector<Finding> findings;
  std::map<std::string, Suppressions> suppressions;
  for (const auto &[at, site] : *sites) {
    if (site.isForeign() || findOperation(site.name)->check() != check)
      continue;
    const SourceText &text = files.text(files.file(at.file));
    Finding &finding = findings.emplace_back(describe(text, at.offset, site));
    if (suppressions.try_emplace(at.file, text).first->second.covers(check, at.offset))
      continue;
    for (const std::string &host : finding.needsInclude)
      if (filesWithInclude.insert(host).second)
        if (std::optional<Edit> include =
                includeLibrary(files.text(files.file(host)), finding.includeFirst))
          finding.edits.push_back(std::move(*include));
  }
  return findings;
}

clang::SourceLocation UnitFindings::location(const Position &position) const {
  return preprocessor.getSourceManager().getComposedLoc(files.file(position.file), position.offset);
}

} // namespace fencelint
