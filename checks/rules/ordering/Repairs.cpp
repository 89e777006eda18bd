#include "checks/rules/ordering/Repairs.h"

#include "checks/rules/ordering/OtherRaces.h"
#include "checks/rules/ordering/SequenceLocks.h"
#include "checks/rules/ordering/StaleLoads.h"
#include "checks/rules/ordering/StoreThenLoad.h"
#include "checks/source/Dialect.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/Sequence.h"

namespace fencelint::ordering {
namespace {

using namespace clang;

/// Whether an object is a variable that outlives its function, or a part of one.
bool isInNamedVariable(const Expr &object) {
  const Expr *bare = object.IgnoreParenImpCasts();
  if (const auto *element = dyn_cast<ArraySubscriptExpr>(bare))
    return element->getBase()->IgnoreParenImpCasts()->getType()->isArrayType() &&
           isInNamedVariable(*element->getBase());
  if (const auto *member = dyn_cast<MemberExpr>(bare))
    return !member->isArrow() && !member->getMemberDecl()->getType()->isReferenceType() &&
           isInNamedVariable(*member->getBase());
  const auto *name = dyn_cast<DeclRefExpr>(bare);
  const auto *variable = name ? dyn_cast<VarDecl>(name->getDecl()) : nullptr;
  return variable && variable->hasGlobalStorage() && !variable->getType()->isReferenceType();
}

/// Whether nothing in sight writes what a thread waits for, or nothing but that thread itself.
bool hasUnknownPeer(analysis::AnalysisContext &context, const Fault &fault) {
  if (context.locations.of(context[fault.event]).isShared())
    return false;
  if (!fault.partner)
    return fault.waitLoop >= 0;
  return !fault.isOfHandOff() && !context.sharing.mayBeAcrossDevices(fault.event) &&
         llvm::all_of(context.sharing.aliasesAnywhere(fault.event), [&](EventId other) {
           return context.conflicts.neverMeet(fault.event, other);
         });
}

/// The checks give it the benefit of the doubt, which a repair must not.
std::optional<EventId> guessedOrderingIn(const EventGraph &graph, const std::set<unsigned> &entries,
                                         ThreadScope needed) {
  for (unsigned entry : entries)
    for (EventId id :
         llvm::seq(graph.entries[entry].events.first, graph.entries[entry].events.last))
      if (graph.events[id].isOrderGuessed ||
          (graph.events[id].scope == ThreadScope::Cluster && needed > ThreadScope::Block))
        return id;
  return std::nullopt;
}

} // namespace

Repairs::Repairs(const edit::UnitSyntax &unit, Search &search, const Diagnosis &diagnosis,
                 FaultProofs &proofs, unseen::UnseenCode &unseenCode)
    : unit(unit), graph(search.context.graph), context(search.context),
      syntaxIndex(unit.ast, unit.files), search(search), unseenCode(unseenCode),
      barriers(search, unseenCode), chains(search, diagnosis), proofs(proofs) {
  for (const Fault &fault : diagnosis.faults) {
    narrowFences.insert(fault.narrowFences.begin(), fault.narrowFences.end());
    if (fault.kind->proof == FaultKind::Proof::CachedLoad && fault.after)
      cachedLoads.insert(*fault.after);
  }
}

Repairs::Offer Repairs::mend(const Fault &fault, unsigned faultLevel) {
  if (!fault.kind->mend)
    return {};
  if (hasUnknownPeer(context, fault))
    return {.verdict = RepairVerdict::UnknownPeer};
  if (fault.kind->proof != FaultKind::Proof::None && fault.scope == ThreadScope::Device &&
      (mayHaveUnseenHost(fault) || mayHaveUnseenGpu(fault)))
    return {.verdict = RepairVerdict::UnseenHost};
  Offer offer = cheapestFor(fault, faultLevel);
  if (!offer.repair || fault.kind->proof == FaultKind::Proof::None || fault.formalOnly)
    return offer;
  const Chains::Protocol &protocol = chains.protocolAt(fault.event);
  if (protocol.hasMixedSizes)
    return {.verdict = RepairVerdict::MixedSizes};
  if (std::optional<EventId> guessed = guessedOrderingIn(graph, protocol.entries, fault.scope))
    return {.verdict = RepairVerdict::GuessedOrdering, .obstacle = guessed};

  std::vector<EventId> payload(protocol.payload.begin(), protocol.payload.end());
  if (fault.after)
    payload.push_back(*fault.after);
  for (EventId access : payload)
    if (mayEscapeFences(context, access) ||
        (context[access].reads && usesReadOnlyCache(context, access) &&
         !cachedLoads.contains(access)))
      return {.verdict = RepairVerdict::StaleLoad, .obstacle = access};
  if (protocol.stranger)
    return {.verdict = RepairVerdict::OtherName, .obstacle = protocol.stranger};
  if (llvm::any_of(protocol.accesses, [&](EventId access) {
        const handoff::Signal *signal = search.signals.find(access);
        return access != fault.event && signal && signal->waits() &&
               context.sharing.aliasesAnywhere(access, analysis::Among::Writes).empty();
      }))
    return {.verdict = RepairVerdict::Partial};
  if (mayNeedTotalOrder(search, wordsOf(fault)))
    return {.verdict = RepairVerdict::NeedsTotalOrder};
  if (lacksInnerFence(search, wordsOf(fault)))
    return {.verdict = RepairVerdict::SequenceLock};
  if (protocol.leftOut)
    return {.verdict = RepairVerdict::ThreadLeftOut, .obstacle = protocol.leftOut};
  if (protocol.isIncomplete)
    return {.verdict = RepairVerdict::Partial};
  auto isWidened = [&](EventId access) {
    return graphEdit.replaced.contains(access) && amend(access).scope > context[access].scope;
  };
  for (EventId access : protocol.accesses)
    if (protocol.entries.contains(context[access].entry) && !context.isHosts(access) &&
        !isWidened(access) && !chains.hasFaultOfItsOwn(access) && mayRaceOnWord(search, access))
      return {.verdict = RepairVerdict::OtherRace, .obstacle = access};
  if (protocol.stray)
    return {.verdict = RepairVerdict::StrayAccess, .obstacle = protocol.stray};
  return offer;
}

Repairs::Offer Repairs::cheapestFor(const Fault &fault, unsigned faultLevel) {
  needsSeqCst = fault.unfenced && chains.hasUnpairedPeer(fault);
  refusal.reset();
  Offer cheapest = attempt(fault, fault, fault.kind->mend, faultLevel);
  if (cheapest.verdict != RepairVerdict::StillBad || !(fault.unfenced || fault.unjoined))
    return cheapest;
  // A fence with a barrier between it and its signal forms no pattern. It works only through the
  // order of seq_cst fences, so it needs another fence beside it, or such a one on the other side.
  Fault fenced = fault;
  fenced.unfenced = fault.unfenced ? fault.unfenced : fault.unjoined;
  do {
    if (Offer stronger = attempt(fault, fenced, addOrdering, faultLevel); stronger.repair)
      return stronger;
  } while (!std::exchange(needsSeqCst, true));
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
        return completeChain(fault) ? Offer{repair} : Offer{.verdict = RepairVerdict::Partial};
    }
    if (level <= deepest)
      return {.verdict = verdict ? verdict : refusal};
  }
}

bool Repairs::completeChain(const Fault &fault) {
  if (fault.formalOnly)
    return true;
  // A fence reaches no further than the atomic that it pairs with.
  const Event &signal = graph.events[fault.event];
  if (fault.kind->proof == FaultKind::Proof::HandOff && signal.mode == AccessMode::Atomic &&
      signal.scope < fault.scope && !chains.hasFaultOfItsOwn(fault.event) &&
      (fault.scope == ThreadScope::System || mayRaceOnWord(search, fault.event)) &&
      !widen(fault.event, fault.scope))
    return false;
  return llvm::all_of(chains.protocolAt(fault.event).gaps, [&](const Fault &gap) {
    needsSeqCst = chains.hasUnpairedPeer(gap);
    for (level = unit.locator.levelOf(gap.event, {gap.event});; --level)
      if (bool isMended = addOrdering(*this, gap); isMended || level == 0)
        return isMended;
  });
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

bool Repairs::mayHaveOtherType(const Expr &value) {
  return syntaxIndex.hasDependentType(value) || !unseenCode.hasFixedType(value);
}

bool Repairs::mayBeOnOwnObject(EventId access, const Expr &object) {
  const Event &event = graph.events[access];
  const FunctionDecl &helper = functionOf(event.call, access);
  if (helper.hasAttr<CUDAGlobalAttr>() || isInNamedVariable(object))
    return false;
  // A thread's own objects leave no events.
  return unseenCode.isOpenToOtherUnits(helper) ||
         unseenCode.isNamedOutOfSight(unseen::NameIndex::nameOf(helper)) ||
         llvm::any_of(graph.calls, [&](const InlinedCall &call) {
           return call.callee->getCanonicalDecl() == helper.getCanonicalDecl() &&
                  llvm::none_of(llvm::seq(call.events.first, call.events.last), [&](EventId id) {
                    return graph.events[id].syntax == event.syntax;
                  });
         });
}

bool Repairs::isMacro(StringRef word, SourceLocation location) const {
  return unseenCode.mayBeMacro(word, location);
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

StringRef Repairs::referenceName() const {
  return source::mayPrecedeCxx17(unit.preprocessor) ? "make_atomic_ref" : "atomic_ref";
}

void Repairs::includeLibraryFor(const Stmt &syntax) {
  repair.needsInclude.push_back(unit.files.path(includeHost(syntax)).str());
}

} // namespace fencelint::ordering
