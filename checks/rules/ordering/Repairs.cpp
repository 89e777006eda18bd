#include "checks/rules/ordering/Repairs.h"

#include "checks/edit/CallSyntax.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/Basic/SourceManager.h"

namespace fencelint::ordering {

using namespace clang;

Repairs::Repairs(const Context &context)
    : context(context), graph(context.graph), syntaxIndex(context.ast, context.files) {
  for (const Fault &fault : context.diagnosis.faults) {
    narrowFences.insert(fault.narrowFences.begin(), fault.narrowFences.end());
    if (fault.kind == Fault::Kind::ReadOnlyPayload && fault.after)
      readOnlyLoads.insert(*fault.after);
  }
}

Repairs::Offer Repairs::mend(const Fault &fault, unsigned faultLevel) {
  needsSeqCst = false;
  Offer cheapest = attempt(fault, fault, faultLevel);
  if (cheapest.verdict != RepairVerdict::StillBad || !(fault.unfenced || fault.unjoined))
    return cheapest;
  // A fence with a barrier between it and its signal forms no pattern. It works only through the
  // order of seq_cst fences, so it needs another fence beside it, or such a one on the other side.
  Fault fenced = fault;
  fenced.kind = sideOf(fault, graph) == handoff::Side::Release ? Fault::Kind::MissingRelease
                                                               : Fault::Kind::MissingAcquire;
  fenced.unfenced = fault.unfenced ? fault.unfenced : fault.unjoined;
  for (bool sequential : {false, true}) {
    needsSeqCst = sequential;
    if (Offer stronger = attempt(fault, fenced, faultLevel); stronger.repair)
      return stronger;
  }
  return cheapest;
}

Repairs::Offer Repairs::attempt(const Fault &fault, const Fault &plan, unsigned faultLevel) {
  // A helper takes the ordering after all if its caller cannot, unless it is relaxed on purpose.
  bool lacksOrder =
      plan.kind == Fault::Kind::MissingRelease || plan.kind == Fault::Kind::MissingAcquire;
  unsigned deepest = !lacksOrder ? faultLevel : context.locator.isInGeneralWrapper(plan.event);
  bool isRetry = plan.kind == Fault::Kind::FloatRetry || plan.kind == Fault::Kind::WrongRetry;
  std::optional<RepairVerdict> verdict;
  for (level = faultLevel;; --level) {
    repair = {};
    graphEdit = {};
    if (mendAtLevel(plan)) {
      if (isRetry)
        return {repair};
      verdict = context.proofs.judge(fault, graphEdit);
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

bool Repairs::mendAtLevel(const Fault &fault) {
  switch (fault.kind) {
  case Fault::Kind::MissingRelease:
    return mendRelease(fault);
  case Fault::Kind::MissingAcquire:
    return mendAcquire(fault);
  case Fault::Kind::NarrowFence:
    return widenFences(fault);
  case Fault::Kind::NarrowAtomic:
    return level == 0 && widen(fault.event, fault.scope);
  case Fault::Kind::PlainPoll:
  case Fault::Kind::PlainSignal:
  case Fault::Kind::PlainRead:
    return level == 0 && makeAtomic(fault);
  case Fault::Kind::FloatRetry:
  case Fault::Kind::WrongRetry:
    return mendRetry(fault);
  case Fault::Kind::ReadOnlyPayload:
    return bypassReadOnlyCache(fault);
  }
  llvm_unreachable("unknown fault");
}

/// The function of an inlined call, or with no call the entry point that holds `event`.
const FunctionDecl &Repairs::functionOf(int call, EventId event) const {
  const FunctionDecl *function =
      call >= 0 ? graph.calls[call].callee : graph.entries[graph.events[event].entry].function;
  return function->getDefinition() ? *function->getDefinition() : *function;
}

bool Repairs::isMacro(StringRef word, SourceLocation location) const {
  return edit::isMacroAt(context.preprocessor, word, location);
}

/// Such a function would not compile with a fence, a barrier or an intrinsic in it.
bool Repairs::runsOnHost(const FunctionDecl &function) {
  const auto *host = function.getAttr<CUDAHostAttr>();
  return (host && !host->isImplicit()) || function.isConstexprSpecified();
}

FileID Repairs::includeHost(const Stmt &syntax) const {
  const SourceManager &sources = context.ast.getSourceManager();
  return context.facts.includeHost(sources.getFileID(sources.getFileLoc(syntax.getBeginLoc())));
}

std::optional<std::string> Repairs::libraryPrefix(const FunctionDecl &function, const Stmt &syntax,
                                                  ArrayRef<StringRef> words) {
  auto isTaken = [&](StringRef word) { return isMacro(word, syntax.getBeginLoc()); };
  FileID host = includeHost(syntax);
  if (runsOnHost(function) || syntaxIndex.clashes().isTaken() || isTaken("scoped") ||
      llvm::any_of(words, isTaken) || context.files.path(host).empty() ||
      context.facts.fragmentIncluders().contains(host))
    return std::nullopt;
  return syntaxIndex.clashes().isHiddenIn(function) ? "::scoped::" : "scoped::";
}

void Repairs::includeLibraryFor(const Stmt &syntax) {
  repair.needsInclude.push_back(context.files.path(includeHost(syntax)).str());
}

} // namespace fencelint::ordering
