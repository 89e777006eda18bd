#include "checks/LegacyCheck.h"

#include "checks/UnitFindings.h"

namespace fencelint {

using namespace clang;

void LegacyCheck::registerPPCallbacks(const SourceManager &, Preprocessor *preprocessor,
                                      Preprocessor *) {
  unit = UnitFindings::of(*preprocessor);
}

void LegacyCheck::registerMatchers(ast_matchers::MatchFinder *finder) {
  finder->addMatcher(ast_matchers::translationUnitDecl(), this);
}

void LegacyCheck::check(const ast_matchers::MatchFinder::MatchResult &result) {
  for (const Finding &finding : unit->report(name, *result.Context)) {
    DiagnosticBuilder warning = diag(unit->location(finding.at), "%0");
    warning << finding.message;
    for (const Edit &edit : finding.edits) {
      SourceLocation begin = unit->location(edit.at);
      warning << FixItHint::CreateReplacement(
          CharSourceRange::getCharRange(begin,
                                        begin.getLocWithOffset(static_cast<int>(edit.length))),
          edit.text);
    }
  }
}

} // namespace fencelint
