// fencelint-missing-acquire: data that can be stale although its signal has been seen.

#include "checks/rules/ordering/Repairs.h"
#include "checks/rules/ordering/StaleLoads.h"
#include "checks/rules/ordering/Wording.h"

#include "clang/AST/ExprCXX.h"

namespace fencelint::ordering::missingAcquire {
namespace {

using namespace clang;

Wording wordNoAcquire(const Fault &fault, const Event &signal) {
  Wording wording{"data used after this signal can be stale: no acquire follows the signal",
                  orderingAdvice(fault)};
  if (fault.unjoined)
    wording.message = "only some threads read this signal, and no barrier passes it on before the "
                      "others use the data, which can be stale";
  else if (signal.writes && fault.waitLoop < 0)
    wording.message += "; a fence before it publishes this thread's writes, but does not refresh "
                       "what it reads";
  return wording;
}

Wording wordCachedLoad(const Fault &, const Event &) {
  return {"data used after this signal can be stale: it is read through the read-only cache, "
          "which no fence refreshes",
          "read it with an ordinary load, without __ldg or __restrict__"};
}

/// Whether a reference is bound to a call's result, and so would come to name the memory itself.
bool isBoundIn(const Stmt *syntax, const CallExpr &call) {
  const auto *bound = dyn_cast_if_present<MaterializeTemporaryExpr>(syntax);
  return (bound && bound->getSubExpr()->IgnoreParenImpCasts() == &call) ||
         (syntax && llvm::any_of(syntax->children(),
                                 [&](const Stmt *child) { return isBoundIn(child, call); }));
}

bool bypassReadOnlyCache(Repairs &repairs, const Fault &fault) {
  const Event &load = repairs.graph.events[*fault.after];
  const auto *call = dyn_cast_if_present<CallExpr>(load.syntax);
  // Through a `__restrict__` pointer the compiler would choose that cache by itself.
  if (!call || call->getNumArgs() != 1 || load.statement < 0 ||
      isBoundIn(repairs.graph.statements[load.statement].syntax, *call) ||
      repairs.unit.locator.levelOf(*fault.after, repairs.cachedLoads) > 0 ||
      declaresRestricted(repairs.graph, load.entry))
    return false;
  std::optional<edit::TokenSpan> span = repairs.unit.locator.span(*call);
  if (!span || span->text->spelling(span->first) != "__ldg" || !call->getRParenLoc().isFileID() ||
      !call->getArg(0)->IgnoreImpCasts()->getType()->isPointerType())
    return false;
  repairs.amend(*fault.after).mode = AccessMode::Plain;
  const source::SourceText &text = *span->text;
  const auto *address = dyn_cast<UnaryOperator>(call->getArg(0)->IgnoreImpCasts());
  if (address && address->getOpcode() == UO_AddrOf && text.spelling(span->first + 2) == "&") {
    repairs.repair.edits.push_back(
        edit::TokenSpan{span->file, &text, span->first, span->first + 2}.replacedBy("("));
    return true;
  }
  repairs.repair.edits.push_back(
      edit::TokenSpan{span->file, &text, span->first, span->first}.replacedBy("(*"));
  repairs.repair.edits.push_back(
      edit::TokenSpan{span->file, &text, span->last, span->last}.replacedBy("))"));
  return true;
}

constexpr FaultKind noAcquire{missingAcquireCheck, FaultKind::Proof::HandOff, wordNoAcquire,
                              addOrdering};
constexpr FaultKind cachedLoad{missingAcquireCheck, FaultKind::Proof::CachedLoad, wordCachedLoad,
                               bypassReadOnlyCache};

} // namespace

void examine(Search &search, EventId access) {
  const SideFaults &found = search.judge(access, handoff::Side::Acquire);
  search.report(noAcquire, found.missing ? found.missing : found.doubtful);

  if (!search.context[access].reads || search.signals.find(access) ||
      !usesReadOnlyCache(search.context, access))
    return;
  if (std::optional<handoff::HandOff> handOff = search.handOffs.deliveredTo(access))
    search.report(cachedLoad, Fault{.event = handOff->signal->read,
                                    .before = handOff->before,
                                    .after = access,
                                    .partner = handOff->write,
                                    .conflict = handOff->conflict,
                                    .unordered = {{access, true, false, false}}});
}

} // namespace fencelint::ordering::missingAcquire
