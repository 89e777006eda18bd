#include "checks/ordering/Repairs.h"
#include "checks/ordering/Wording.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"

namespace fencelint {
namespace {

using namespace clang;

bool isInLibrary(const NamedDecl *declaration) {
  return declaration && declaration->getQualifiedNameAsString().starts_with("scoped::");
}

/// An argument that is written `scoped::WORD`. A bare word may mean something else once changed.
const DeclRefExpr *asConstant(const Expr *argument) {
  const auto *name = dyn_cast<DeclRefExpr>(argument->IgnoreImplicit());
  return name && name->hasQualifier() && name->getLocation().isFileID() &&
                 isa<EnumConstantDecl>(name->getDecl()) && isInLibrary(name->getDecl())
             ? name
             : nullptr;
}

/// An argument of one of the library's free functions, which end in an order and a scope.
const DeclRefExpr *constantFromEnd(const CallExpr &call, unsigned place) {
  const auto *name = dyn_cast<DeclRefExpr>(call.getCallee()->IgnoreImpCasts());
  // A single template argument is the object's type; further ones may repeat the constant.
  unsigned harmless = call.getNumArgs() > 2 ? 1 : 0;
  return name && isInLibrary(name->getDecl()) && name->getNumTemplateArgs() <= harmless &&
                 call.getNumArgs() >= 2
             ? asConstant(call.getArg(call.getNumArgs() - place))
             : nullptr;
}

/// The order of one of the library's operations. A compare-exchange may have two, and then none.
const DeclRefExpr *findOrder(const Stmt *syntax) {
  if (const auto *function = dyn_cast_if_present<CallExpr>(syntax);
      function && !isa<CXXMemberCallExpr>(function))
    return function->getNumArgs() > 2 ? constantFromEnd(*function, 2) : nullptr;
  const auto *call = dyn_cast_if_present<CXXMemberCallExpr>(syntax);
  if (!call || !isInLibrary(call->getMethodDecl()) || call->getNumArgs() == 0 ||
      call->getNumArgs() > 3)
    return nullptr;
  return asConstant(call->getArg(call->getNumArgs() - 1));
}

/// The scope of one of the library's fences or operations, if no type repeats it.
const DeclRefExpr *findScope(const Stmt *syntax) {
  if (const auto *call = dyn_cast_if_present<CXXMemberCallExpr>(syntax))
    return findScope(call->getImplicitObjectArgument()->IgnoreImplicit());
  if (const auto *call = dyn_cast_if_present<CallExpr>(syntax))
    return constantFromEnd(*call, 1);
  const auto *made = dyn_cast_if_present<CXXTemporaryObjectExpr>(syntax);
  return made && made->getNumArgs() == 2 && isInLibrary(made->getConstructor()) &&
                 made->getTypeSourceInfo()->getType()->getContainedDeducedType()
             ? asConstant(made->getArg(1))
             : nullptr;
}

} // namespace

std::optional<Position> Repairs::legacyName(const Event &event) const {
  const auto *call = dyn_cast_if_present<CallExpr>(event.syntax);
  const auto *name = call ? dyn_cast<DeclRefExpr>(call->getCallee()->IgnoreImpCasts()) : nullptr;
  std::optional<Position> at = name ? context.facts.position(name->getLocation()) : std::nullopt;
  auto site = at ? context.sites.find(*at) : context.sites.end();
  if (site == context.sites.end() || !site->second.cuda || site->second.foreign ||
      context.facts.isPasted(name->getLocation()))
    return std::nullopt;
  // A macro's body serves other expansions too.
  const SourceManager &sources = context.ast.getSourceManager();
  return sources.getFileLoc(name->getLocation()) == sources.getSpellingLoc(name->getLocation())
             ? at
             : std::nullopt;
}

bool Repairs::addOrder(const Fault &fault, bool acquires) {
  const Event &event = graph.events[fault.event];
  auto isTaken = [&](StringRef word) { return isMacro(word, event.syntax->getBeginLoc()); };
  // An order reaches only as far as its operation's scope.
  if (level > 0 || event.scope < fault.scope || isTaken(acquires ? "acquire" : "release") ||
      isTaken("acq_rel"))
    return false;
  std::optional<Position> at = legacyName(event);
  if (at && context.sites.at(*at).verdict() != Refusal::None)
    return false;
  if (const DeclRefExpr *order = findOrder(event.syntax))
    at = context.sources.position(order->getLocation());
  if (at)
    repair.calls.push_back({*at, acquires, !acquires, ""});
  return at.has_value();
}

bool Repairs::widen(EventId id, ThreadScope scope) {
  const Event &event = graph.events[id];
  if (!event.syntax || isMacro(scopeName(scope), event.syntax->getBeginLoc()))
    return false;
  std::optional<Position> at = legacyName(event);
  // A call that stays legacy takes another suffix, which the narrow floats do not have.
  if (at && context.sites.at(*at).verdict() != Refusal::None &&
      !cast<Expr>(event.syntax)->getType()->isBuiltinType())
    return false;
  if (const DeclRefExpr *word = findScope(event.syntax))
    at = context.sources.position(word->getLocation());
  if (at)
    repair.calls.push_back({*at, false, false, scopeName(scope).str()});
  return at.has_value();
}

} // namespace fencelint
