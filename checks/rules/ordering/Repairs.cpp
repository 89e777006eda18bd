#include "checks/rules/ordering/Repairs.h"

#include "checks/edit/CallSyntax.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/Basic/SourceManager.h"

namespace fencelint::ordering {

using namespace clang;

Repairs::Repairs(const edit::UnitSyntax &unit, analysis::AnalysisContext &context,
                 const Diagnosis &diagnosis, FaultProofs &proofs)
    : unit(unit), graph(context.graph), syntaxIndex(unit.ast, unit.files), values(context.values),
      proofs(proofs) {
  for (const Fault &fault : diagnosis.faults) {
    narrowFences.insert(fault.narrowFences.begin(), fault.narrowFences.end());
    if (fault.kind->proof == FaultKind::Proof::CachedLoad && fault.after)
      cachedLoads.insert(*fault.after);
  }
}

Repairs::Offer Repairs::mend(const Fault &fault, unsigned faultLevel) {
  if (!fault.kind->mend)
    return {};
  needsSeqCst = false;
  Offer cheapest = attempt(fault, fault, fault.kind->mend, faultLevel);
  if (cheapest.verdict != RepairVerdict::StillBad || !(fault.unfenced || fault.unjoined))
    return cheapest;
  // A fence with a barrier between it and its signal forms no pattern. It works only through the
  // order of seq_cst fences, so it needs another fence beside it, or such a one on the other side.
  Fault fenced = fault;
  fenced.unfenced = fault.unfenced ? fault.unfenced : fault.unjoined;
  for (bool sequential : {false, true}) {
    needsSeqCst = sequential;
    if (Offer stronger = attempt(fault, fenced, addOrdering, faultLevel); stronger.repair)
      return stronger;
  }
  return cheapest;
}

Repairs::Offer Repairs::attempt(const Fault &fault, const Fault &plan,
                                decltype(FaultKind::mend) mend, unsigned faultLevel) {
  // A helper takes the ordering after all if its caller cannot, unless it is relaxed on purpose.
  unsigned deepest = mend != addOrdering ? faultLevel : unit.locator.isInGeneralWrapper(plan.event);
  std::optional<RepairVerdict> verdict;
  for (level = faultLevel;; --level) {
    discard();
    if (mend(*this, plan)) {
      if (fault.kind->proof == FaultKind::Proof::None)
        return {repair};
      verdict = proofs.judge(fault, graphEdit);
      if (verdict == RepairVerdict::Proven)
        return {repair};
    }
    if (level <= deepest)
      return {.verdict = verdict};
  }
}

Event &Repairs::amend(EventId event) {
  return graphEdit.replaced.try_emplace(event, graph.events[event]).first->second;
}

void Repairs::amend(const Statement &statement, Where where, Event inserted) {
  inserted.guard = statement.guard;
  (where == Where::Before ? graphEdit.onEntering : graphEdit.onLeaving)
      .push_back({statement.events, std::move(inserted)});
}

void Repairs::discard() {
  repair = {};
  graphEdit = {};
}

/// The function of an inlined call, or with no call the entry point that holds `event`.
const FunctionDecl &Repairs::functionOf(int call, EventId event) const {
  const FunctionDecl *function =
      call >= 0 ? graph.calls[call].callee : graph.entries[graph.events[event].entry].function;
  return function->getDefinition() ? *function->getDefinition() : *function;
}

bool Repairs::isMacro(StringRef word, SourceLocation location) const {
  return edit::isMacroAt(unit.preprocessor, word, location);
}

/// Such a function would not compile with a fence, a barrier or an intrinsic in it.
bool Repairs::runsOnHost(const FunctionDecl &function) {
  const auto *host = function.getAttr<CUDAHostAttr>();
  return (host && !host->isImplicit()) || function.isConstexprSpecified();
}

FileID Repairs::includeHost(const Stmt &syntax) const {
  const SourceManager &sources = unit.ast.getSourceManager();
  return unit.facts.includeHost(sources.getFileID(sources.getFileLoc(syntax.getBeginLoc())));
}

std::optional<std::string> Repairs::libraryPrefix(const FunctionDecl &function, const Stmt &syntax,
                                                  ArrayRef<StringRef> words) {
  auto isTaken = [&](StringRef word) { return isMacro(word, syntax.getBeginLoc()); };
  FileID host = includeHost(syntax);
  if (runsOnHost(function) || syntaxIndex.clashes().isTaken() || isTaken("scoped") ||
      llvm::any_of(words, isTaken) || unit.files.path(host).empty() ||
      unit.facts.fragmentIncluders().contains(host))
    return std::nullopt;
  return syntaxIndex.clashes().isHiddenIn(function) ? "::scoped::" : "scoped::";
}

void Repairs::includeLibraryFor(const Stmt &syntax) {
  repair.needsInclude.push_back(unit.files.path(includeHost(syntax)).str());
}

} // namespace fencelint::ordering
