// Repairs that give a call a stronger order or a wider scope.

#include "checks/edit/CallSyntax.h"
#include "checks/rules/ordering/Repairs.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"

namespace fencelint::ordering {

using namespace clang;

std::optional<Position> Repairs::legacyName(const Event &event) const {
  return edit::legacyNameOf(event.syntax, unit.facts, unit.sites, unit.ast.getSourceManager());
}

bool Repairs::addOrder(const Fault &fault, bool acquires) {
  const Event &event = graph.events[fault.event];
  auto isTaken = [&](StringRef word) { return isMacro(word, event.syntax->getBeginLoc()); };
  // An order reaches only as far as its operation's scope.
  if (level > 0 || needsSeqCst || event.scope < fault.scope ||
      isTaken(acquires ? "acquire" : "release") || isTaken("acq_rel"))
    return false;
  std::optional<Position> at = legacyName(event);
  if (at && unit.sites.at(*at).verdict() != edit::Refusal::None)
    return false;
  if (const DeclRefExpr *order = edit::findOrder(event.syntax))
    at = unit.locator.position(order->getLocation());
  if (!at)
    return false;
  repair.calls.push_back({*at, acquires, !acquires});
  (acquires ? amend(fault.event).acquires : amend(fault.event).releases) = true;
  return true;
}

bool Repairs::widen(EventId id, ThreadScope scope) {
  const Event &event = graph.events[id];
  if (!event.syntax || isMacro(scopeName(scope), event.syntax->getBeginLoc()))
    return false;
  std::optional<Position> at = legacyName(event);
  // A call that stays legacy takes another suffix, which the narrow floats do not have.
  if (at && unit.sites.at(*at).verdict() != edit::Refusal::None &&
      !cast<Expr>(event.syntax)->getType()->isBuiltinType())
    return false;
  if (const DeclRefExpr *word = edit::findScope(event.syntax))
    at = unit.locator.position(word->getLocation());
  if (!at)
    return false;
  repair.calls.push_back({.at = *at, .scope = std::max(scope, ThreadScope::Block)});
  amend(id).scope = scope;
  return true;
}

} // namespace fencelint::ordering
