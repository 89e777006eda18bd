// fencelint-default-order: a call to libcu++ that is left at seq_cst order or at system scope.

#include "checks/rules/tighten/WrittenCalls.h"
#include "checks/source/Declarations.h"

#include "clang/AST/ExprCXX.h"
#include "clang/AST/TypeLoc.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Support/FormatVariadic.h"

namespace fencelint::tighten::defaultOrder {
namespace {

using namespace clang;

/// What a call to libcu++ leaves out.
struct Omissions {
  const CallExpr *call = nullptr;
  bool order = false;
  bool scope = false;
  /// The `atomic_ref<T>` that could name the scope, if it serves only one function.
  TemplateSpecializationTypeLoc type;
  const VarDecl *variable = nullptr;
  /// Within a namespace, `cuda` may be the project's own.
  StringRef library = "cuda::";
};

const Expr *objectOf(const CallExpr &call) {
  if (const auto *member = dyn_cast<CXXMemberCallExpr>(&call))
    return member->getImplicitObjectArgument()->IgnoreParenImpCasts()->IgnoreImplicit();
  return isa<CXXOperatorCallExpr>(call) ? call.getArg(0)->IgnoreParenImpCasts()->IgnoreImplicit()
                                        : nullptr;
}

const TypeSourceInfo *writtenType(const Expr &object, const VarDecl *variable) {
  if (variable)
    return variable->getTypeSourceInfo();
  if (const auto *cast = dyn_cast<CXXFunctionalCastExpr>(&object))
    return cast->getTypeInfoAsWritten();
  const auto *made = dyn_cast<CXXTemporaryObjectExpr>(&object);
  return made ? made->getTypeSourceInfo() : nullptr;
}

/// In `T a, b;` one written type serves both, and in `T a = T(x);` two have to agree.
bool isDeclaredAlone(const VarDecl &variable) {
  const auto *made = dyn_cast_if_present<CXXConstructExpr>(
      variable.getInit() ? variable.getInit()->IgnoreImplicit() : nullptr);
  return made && !isa<CXXTemporaryObjectExpr>(made) &&
         !made->getConstructor()->isCopyOrMoveConstructor() && variable.isLocalVarDecl() &&
         llvm::count_if(variable.getDeclContext()->decls(), [&](const Decl *other) {
           return other->getBeginLoc() == variable.getBeginLoc();
         }) <= 1;
}

Omissions omissionsOf(const Event &event) {
  const auto *call = dyn_cast<CallExpr>(event.syntax);
  const FunctionDecl *callee = call ? call->getDirectCallee() : nullptr;
  if (!callee || !source::isInNamespace(*callee, "cuda"))
    return {};
  auto isOmitted = [&](StringRef type) {
    return llvm::any_of(call->arguments(), [&](const Expr *argument) {
      const EnumDecl *enumeration = argument->getType()->getAsEnumDecl();
      return isa<CXXDefaultArgExpr>(argument) && enumeration && enumeration->getName() == type;
    });
  };
  Omissions found{call, !callee->getIdentifier() || isOmitted("memory_order"),
                  isOmitted("thread_scope")};
  const Expr *object = objectOf(*call);
  if (!object || event.scope != ThreadScope::System)
    return found;
  const auto *name = dyn_cast<DeclRefExpr>(object);
  found.variable = name ? dyn_cast<VarDecl>(name->getDecl()) : nullptr;
  const TypeSourceInfo *info = writtenType(*object, found.variable);
  if (!info)
    return found;
  auto type = info->getTypeLoc().getUnqualifiedLoc().getAs<TemplateSpecializationTypeLoc>();
  found.scope =
      type ? type.getNumArgs() == 1
           : info->getType()->getContainedDeducedType() && !info->getType()->getContainedAutoType();
  const CXXRecordDecl *record = object->getType()->getAsCXXRecordDecl();
  if (found.scope && type && !type.getTypePtr()->isTypeAlias() && record &&
      record->getName() == "atomic_ref" &&
      !StringRef(record->getQualifiedNameAsString()).contains("std::") &&
      (!found.variable || isDeclaredAlone(*found.variable)))
    found.type = type;
  return found;
}

size_t countUses(const Stmt *syntax, const VarDecl &variable) {
  const auto *name = dyn_cast_if_present<DeclRefExpr>(syntax);
  size_t uses = name && name->getDecl() == &variable ? 1 : 0;
  if (syntax)
    for (const Stmt *child : syntax->children())
      uses += countUses(child, variable);
  return uses;
}

class Speller {
public:
  explicit Speller(const WrittenCalls &calls)
      : locator(calls.unit.locator), unseenCode(calls.unseenCode) {
    const EventGraph &graph = calls.graph;
    for (const WrittenCall &call : calls.all()) {
      const Event &event = calls.eventOf(call);
      Omissions omitted = omissionsOf(event);
      const FunctionDecl *function =
          event.call < 0 ? graph.entries[event.entry].function : graph.calls[event.call].callee;
      if (!function->getEnclosingNamespaceContext()->isTranslationUnit())
        omitted.library = "::cuda::";
      if (omitted.order || omitted.scope)
        flagged.emplace_back(&call, omitted);
      if (!omitted.type)
        continue;
      auto &[scope, uses] =
          types.try_emplace(omitted.type.getRAngleLoc(), ThreadScope::Block, 0).first->second;
      scope = std::max(scope, call.need.scope);
      ++uses;
    }
  }

  std::vector<Finding> findings() {
    std::vector<Finding> all;
    all.reserve(flagged.size());
    for (const auto &[call, omitted] : flagged)
      all.push_back(describe(*call, omitted));
    return all;
  }

private:
  /// A variable's type can change only if every use of it is one of these calls.
  std::optional<ThreadScope> scopeFor(const Omissions &omitted) {
    if (!omitted.type)
      return std::nullopt;
    auto [scope, uses] = types.at(omitted.type.getRAngleLoc());
    const auto *function =
        omitted.variable ? dyn_cast<FunctionDecl>(omitted.variable->getDeclContext()) : nullptr;
    bool isConfined = !omitted.variable ||
                      (function && countUses(function->getBody(), *omitted.variable) == uses &&
                       !asksForType(*function));
    return isConfined ? std::optional(scope) : std::nullopt;
  }

  /// `decltype` would pass a narrower type on to another variable.
  bool asksForType(const FunctionDecl &function) {
    std::optional<edit::TokenSpan> body = locator.span(*function.getBody());
    return !body || llvm::any_of(llvm::seq(body->first, body->last), [&](size_t token) {
      return body->text->spelling(token).contains("decltype") ||
             body->text->spelling(token).contains("typeof");
    });
  }

  bool insert(SourceLocation before, std::string text, Repair &repair) {
    std::optional<Position> at = before.isFileID() ? locator.position(before) : std::nullopt;
    if (at)
      repair.edits.push_back({*at, 0, std::move(text)});
    return at.has_value();
  }

  bool spellOrder(const Omissions &omitted, StringRef order, Repair &repair) {
    const CallExpr &call = *omitted.call;
    if (!isa<CXXMemberCallExpr>(call) || !call.getDirectCallee()->getIdentifier())
      return false;
    // In another build the object may be of a class that takes no order.
    if (!unseenCode.hasFixedType(*objectOf(call)))
      return false;
    bool isFirst = isa<CXXDefaultArgExpr>(call.getArg(0));
    return insert(
        call.getRParenLoc(),
        llvm::formatv("{0}{1}std::memory_order_{2}", isFirst ? "" : ", ", omitted.library, order),
        repair);
  }

  Finding describe(const WrittenCall &call, const Omissions &omitted) {
    const RequiredOrdering &need = call.need;
    StringRef order = need.keepReason == KeepReason::None ? orderName(need.order()) : "seq_cst";
    std::string left = !omitted.scope  ? "seq_cst order"
                       : omitted.order ? "seq_cst order and system scope"
                                       : "system scope";
    Finding finding{.check = defaultOrderCheck.str(),
                    .at = call.at,
                    .message = "this call is left at libcu++'s default of " + left};
    if (need.keepReason != KeepReason::None)
      finding.notes.push_back({call.at, "it may need that: " + explain(need.keepReason).str()});

    Repair repair;
    std::optional<ThreadScope> scope = scopeFor(omitted);
    bool isSpelled = !omitted.order || spellOrder(omitted, order, repair);
    if (scope)
      insert(omitted.type.getRAngleLoc(),
             llvm::formatv(", {0}thread_scope_{1}", omitted.library, scopeName(*scope)), repair);
    if (isSpelled && !repair.edits.empty())
      finding.repair = std::move(repair);
    std::string wanted = llvm::formatv("{0} scope", scopeName(scope.value_or(need.scope)));
    if (omitted.order)
      wanted = order.str() + " order" + (omitted.scope ? " and " + wanted : "");
    finding.notes.push_back({call.at, "spell out " + wanted});
    return finding;
  }

  edit::EventLocator &locator;
  unseen::UnseenCode &unseenCode;
  std::vector<std::pair<const WrittenCall *, Omissions>> flagged;
  /// By the end of each written type: the widest scope that its calls need, and their number.
  std::map<SourceLocation, std::pair<ThreadScope, size_t>> types;
};

} // namespace

std::vector<Finding> examine(const WrittenCalls &calls) { return Speller(calls).findings(); }

} // namespace fencelint::tighten::defaultOrder
