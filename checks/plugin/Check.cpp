#include "checks/plugin/Check.h"

#include "checks/core/CheckTable.h"
#include "checks/plugin/UnitFindings.h"

namespace fencelint::plugin {

using namespace clang;

void Check::registerPPCallbacks(const SourceManager &, Preprocessor *preprocessor, Preprocessor *) {
  unit = UnitFindings::of(*preprocessor, areDiagsSelfContained());
  unit->enable(name, strict);
}

void Check::registerMatchers(ast_matchers::MatchFinder *finder) {
  finder->addMatcher(ast_matchers::translationUnitDecl(), this);
}

void Check::storeOptions(tidy::ClangTidyOptions::OptionMap &options) {
  if (llvm::is_contained(orderingChecks, name))
    Options.store(options, "Strict", strict);
}

void Check::attach(const DiagnosticBuilder &diagnostic, ArrayRef<Edit> edits) const {
  for (const Edit &edit : edits) {
    SourceLocation begin = unit->location(edit.at);
    SourceLocation end = begin.getLocWithOffset(static_cast<int>(edit.length));
    diagnostic << FixItHint::CreateReplacement(CharSourceRange::getCharRange(begin, end),
                                               edit.text);
  }
}

void Check::check(const ast_matchers::MatchFinder::MatchResult &result) {
  for (const Finding &finding : unit->report(name, *result.Context)) {
    attach(diag(unit->location(finding.at), "%0") << finding.message, finding.edits);
    for (const Note &note : finding.notes) {
      auto emit = [&](ArrayRef<Edit> edits) {
        attach(diag(unit->location(note.at), "%0", DiagnosticIDs::Note) << note.message, edits);
      };
      // A repair hangs on the last note, so that `--fix` alone stays exact.
      bool repairs = finding.repair && &note == &finding.notes.back();
      // clangd turns a note with edits into a quick fix, and no longer shows it as a note.
      if (!repairs || areDiagsSelfContained())
        emit({});
      if (repairs)
        emit(finding.repair->edits);
    }
  }
}

} // namespace fencelint::plugin
