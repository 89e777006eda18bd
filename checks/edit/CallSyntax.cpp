#include "checks/edit/CallSyntax.h"

#include "checks/source/Declarations.h"

#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Preprocessor.h"

namespace fencelint::edit {
namespace {

using namespace clang;

bool isInLibrary(const NamedDecl *declaration) {
  return declaration && source::isInNamespace(*declaration, "scoped");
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

} // namespace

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

const DeclRefExpr *findFenceOrder(const Stmt *syntax) {
  const auto *call = dyn_cast_if_present<CallExpr>(syntax);
  return call ? constantFromEnd(*call, 2) : nullptr;
}

std::optional<Position> legacyNameOf(const Stmt *syntax, const TokenFacts &facts,
                                     const Sites &sites, const SourceManager &sources) {
  const auto *call = dyn_cast_if_present<CallExpr>(syntax);
  const auto *name = call ? dyn_cast<DeclRefExpr>(call->getCallee()->IgnoreImpCasts()) : nullptr;
  std::optional<Position> at = name ? facts.position(name->getLocation()) : std::nullopt;
  auto site = at ? sites.find(*at) : sites.end();
  if (site == sites.end() || !site->second.cuda || site->second.foreign ||
      facts.isPasted(name->getLocation()))
    return std::nullopt;
  // A macro's body serves other expansions too.
  return sources.getFileLoc(name->getLocation()) == sources.getSpellingLoc(name->getLocation())
             ? at
             : std::nullopt;
}

} // namespace fencelint::edit
