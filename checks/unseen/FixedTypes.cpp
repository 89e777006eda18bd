#include "checks/unseen/FixedTypes.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/TypeLoc.h"
#include "clang/Basic/SourceManager.h"

namespace fencelint::unseen {
namespace {

using namespace clang;

/// Whether a type is spelled out, so that no template argument or expression decides it.
bool isSpelledOut(QualType written) {
  for (const Type *type = written.getTypePtr();;) {
    if (type->isDependentType() ||
        isa<SubstTemplateTypeParmType, DecltypeType, TypeOfExprType, DeducedType>(type))
      return false;
    if (const auto *instance = dyn_cast<TemplateSpecializationType>(type))
      return llvm::all_of(instance->template_arguments(), [](const TemplateArgument &argument) {
        if (argument.getKind() == TemplateArgument::Type)
          return isSpelledOut(argument.getAsType());
        return argument.getKind() == TemplateArgument::Expression &&
               isa<IntegerLiteral, DeclRefExpr>(argument.getAsExpr()->IgnoreImpCasts());
      });
    const Type *inner = type->getLocallyUnqualifiedSingleStepDesugaredType().getTypePtr();
    if (inner == type && isa<PointerType, ReferenceType>(type))
      inner = type->getPointeeType().getTypePtr();
    else if (const auto *array = dyn_cast<ArrayType>(type))
      inner = array->getElementType().getTypePtr();
    if (inner == type)
      return true;
    type = inner;
  }
}

/// Follows an expression to the declarations and casts that give it its type.
class TypeTrace {
public:
  TypeTrace(const Expr &user, NameIndex &names)
      : names(names), user(names.stretchOf(user.getSourceRange())) {}

  bool isFixed(const Expr *expression) {
    expression = expression->IgnoreParenImpCasts();
    if (!names.isOutsideMacroBodies(expression->getExprLoc()))
      return false;
    if (const auto *unary = dyn_cast<UnaryOperator>(expression))
      return isFixed(unary->getSubExpr());
    if (const auto *element = dyn_cast<ArraySubscriptExpr>(expression))
      return isFixed(element->getBase());
    if (const auto *binary = dyn_cast<BinaryOperator>(expression))
      return binary->isAdditiveOp() && binary->getLHS()->getType()->isPointerType()
                 ? isFixed(binary->getLHS())
                 : isFixed(binary->getLHS()) && isFixed(binary->getRHS());
    if (const auto *choice = dyn_cast<ConditionalOperator>(expression))
      return isFixed(choice->getTrueExpr()) && isFixed(choice->getFalseExpr());
    if (const auto *call = dyn_cast<CallExpr>(expression))
      return isFixed(*call);
    if (const auto *cast = dyn_cast<ExplicitCastExpr>(expression))
      return isFixed(*cast->getTypeInfoAsWritten());
    if (const auto *made = dyn_cast<CXXTemporaryObjectExpr>(expression))
      return isFixed(*made->getTypeSourceInfo());
    if (const auto *member = dyn_cast<MemberExpr>(expression))
      return isFixed(*member->getBase(), *member->getMemberDecl());
    if (const auto *name = dyn_cast<DeclRefExpr>(expression))
      return isFixed(*name->getDecl());
    return isa<IntegerLiteral, FloatingLiteral>(expression);
  }

private:
  bool isFixed(const TypeSourceInfo &written) {
    return isSpelledOut(written.getType()) && readsAlike(written.getTypeLoc().getSourceRange());
  }

  bool isFixed(const CallExpr &call) {
    const FunctionDecl *callee = call.getDirectCallee();
    if (!callee || callee->getPrimaryTemplate())
      return false;
    // Another type of argument may pick another overload.
    bool isAlone = isa<CXXMethodDecl>(callee) &&
                   callee->getDeclContext()->lookup(callee->getDeclName()).isSingleResult() &&
                   (!callee->getIdentifier() || names.definitionsOf(callee->getName()).size() <= 1);
    if (!isAlone &&
        !llvm::all_of(call.arguments(), [&](const Expr *argument) { return isFixed(argument); }))
      return false;
    if (isa<CXXOperatorCallExpr>(call))
      return isa<CXXMethodDecl>(callee) && isFixed(*call.getArg(0), *callee);
    return isFixed(call.getCallee());
  }

  /// An object whose template arguments are written out settles what its members' types are.
  bool isFixed(const Expr &object, const ValueDecl &member) {
    if (!isa<CXXThisExpr>(object.IgnoreParenImpCasts()) && !isFixed(&object))
      return false;
    QualType type = object.IgnoreParenImpCasts()->getType();
    if (!(type->isPointerType() ? type->getPointeeType() : type)
             ->getAs<TemplateSpecializationType>() ||
        isa<CXXThisExpr>(object.IgnoreParenImpCasts()))
      return isFixed(member);
    return readsAlike({member.getBeginLoc(), member.getLocation()});
  }

  bool isFixed(const ValueDecl &declaration) {
    const auto *variable = dyn_cast<VarDecl>(&declaration);
    const auto *function = dyn_cast<FunctionDecl>(&declaration);
    QualType type = function ? function->getReturnType() : declaration.getType();
    bool isDeduced = variable && type->getContainedAutoType() && variable->getInit();
    return !isa<BindingDecl>(declaration) &&
           (isDeduced ? isFixed(variable->getInit()) : isSpelledOut(type)) &&
           readsAlike({declaration.getBeginLoc(), declaration.getLocation()});
  }

  /// Whether every build that has the user has this text, and the same meanings for its names.
  bool readsAlike(SourceRange range) {
    Stretch text = names.stretchOf(range);
    if (!text.text)
      return true;
    if (!isAlwaysThere(text, names.isIncludedByChoice(range.getBegin())))
      return false;
    llvm::StringSet<> reached = names.namesReachedFrom({text});
    return llvm::all_of(reached.keys(), [&](StringRef name) {
      std::vector<Definition> definitions = names.definitionsOf(name);
      return !names.isSetByBuild(name) &&
             llvm::count_if(definitions, std::not_fn(&Definition::function)) <= 1 &&
             llvm::all_of(definitions, [&](const Definition &one) {
               return isAlwaysThere(one.tokens, one.isIncludedByChoice);
             });
    });
  }

  bool isAlwaysThere(const Stretch &text, bool isIncludedByChoice) {
    return (!isIncludedByChoice || text.text == user.text) &&
           llvm::all_of(names.choicesIn(*text.text), [&](const Stretch &choice) {
             return choice.last <= text.first || text.last <= choice.first || choice.holds(user);
           });
  }

  NameIndex &names;
  Stretch user;
};

} // namespace

bool hasFixedType(const Expr &expression, NameIndex &names) {
  return !names.dependsOnBuild() || TypeTrace(expression, names).isFixed(&expression);
}

} // namespace fencelint::unseen
