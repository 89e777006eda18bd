#include "checks/rules/tighten/TightenFindings.h"

#include "checks/cuda/Operations.h"
#include "checks/rules/tighten/SourceFacts.h"
#include "checks/rules/tighten/TighteningAnalysis.h"
#include "checks/rules/tighten/WrittenCalls.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Stmt.h"
#include "clang/Basic/SourceManager.h"

namespace fencelint::tighten {
namespace {

bool isSequentialFence(const source::SourceText &text, size_t token) {
  llvm::StringRef name = text.spelling(token);
  const cuda::Operation *legacy = cuda::findOperation(name);
  if (!(legacy ? legacy->isFence() : name == "atomic_thread_fence") ||
      text.spelling(token + 1) != "(")
    return false;
  size_t close = text.closingParenthesis(token + 1).value_or(token);
  return legacy || llvm::any_of(llvm::seq(token, close), [&](size_t word) {
           return text.spelling(word).ends_with("seq_cst");
         });
}

/// The fences that no entry point has, such as those in a template with no instance.
void addFencesNotRun(const WrittenCalls &calls, unseen::UnseenCode &unseenCode,
                     std::vector<Finding> &findings) {
  const clang::SourceManager &sources = calls.unit.ast.getSourceManager();
  std::set<Position> lowered;
  for (const Event &event : calls.graph.events)
    if (event.kind == Event::Kind::Fence && event.syntax)
      if (auto at =
              calls.unit.locator.position(sources.getSpellingLoc(event.syntax->getBeginLoc())))
        lowered.insert(*at);
  for (const source::SourceText *text : unseenCode.texts())
    for (size_t token = 0; token < text->tokens().size(); ++token) {
      if (!isSequentialFence(*text, token))
        continue;
      size_t first = token;
      while (first > 1 && text->spelling(first - 1) == "::")
        first -= text->tokens()[first - 2].kind == source::TextToken::Kind::Identifier ? 2 : 1;
      if (Position at{text->path(), text->tokens()[first].begin}; !lowered.contains(at))
        findings.push_back({.check = strongOrderCheck.str(),
                            .at = at,
                            .message = "kept: " + explain(KeepReason::NotRun).str(),
                            .isRemark = true,
                            .callers = {.areNone = true}});
    }
}

} // namespace

std::vector<Finding> findTightenings(EventGraph &graph, const std::set<unsigned> &faultyEntries,
                                     const edit::UnitSyntax &unit, unseen::UnseenCode &unseenCode) {
  analysis::AnalysisContext context(graph, /*allowsOtherLaunches=*/true);
  SourceFacts facts = readSourceFacts(graph, faultyEntries, unseenCode);
  WrittenCalls calls(findRequiredOrderings(context, facts), graph, unit, unseenCode);
  std::vector<Finding> findings;
#define FENCELINT_ROW(id, name, on) llvm::append_range(findings, id::examine(calls));
  FENCELINT_TIGHTENING_CHECKS(FENCELINT_ROW)
#undef FENCELINT_ROW
  for (Finding &finding : findings)
    finding.callers = calls.at(finding.at).callers;
  addFencesNotRun(calls, unseenCode, findings);

  // This one has no place and no words. It is for the other units to see.
  if (unseenCode.isWholeProgram)
    findings.push_back(
        {.check = strongOrderCheck.str(),
         .isRemark = true,
         .callers = {.unfollowed = unseenCode.unfollowedFunctions(), .areNone = true}});
  return findings;
}

} // namespace fencelint::tighten
