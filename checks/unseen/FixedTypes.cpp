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
    if (const auto *sum = dyn_cast<BinaryOperator>(expression); sum && sum->isAdditiveOp())
      return isFixed(sum->getLHS()->getType()->isPointerType() ? sum->getLHS() : sum->getRHS());
    if (const auto *cast = dyn_cast<ExplicitCastExpr>(expression))
      return isSpelledOut(cast->getTypeAsWritten()) &&
             readsAlike(cast->getTypeInfoAsWritten()->getTypeLoc().getSourceRange());
    if (const auto *member = dyn_cast<MemberExpr>(expression))
      return isFixed(member->getBase()) && isFixed(*member->getMemberDecl());
    if (const auto *name = dyn_cast<DeclRefExpr>(expression))
      return isFixed(*name->getDecl());
    return isa<CXXThisExpr>(expression);
  }

private:
  bool isFixed(const ValueDecl &declaration) {
    const auto *variable = dyn_cast<VarDecl>(&declaration);
    bool isDeduced = variable && variable->getType()->getContainedAutoType() && variable->getInit();
    return (isDeduced ? isFixed(variable->getInit()) : isSpelledOut(declaration.getType())) &&
           readsAlike({declaration.getBeginLoc(), declaration.getLocation()});
  }

  /// Whether every build that has the user has this text, with one meaning for each name in it.
  bool readsAlike(SourceRange range) {
    Stretch text = names.stretchOf(range);
    if (!text.text)
      return true;
    if (!isAlwaysThere(text, names.isIncludedByChoice(range.getBegin())))
      return false;
    llvm::StringSet<> reached = names.namesReachedFrom({text});
    return llvm::all_of(reached.keys(), [&](StringRef name) {
      std::vector<Definition> definitions = names.definitionsOf(name);
      return !names.isSetByBuild(name) && definitions.size() <= 1 &&
             llvm::all_of(definitions, [&](const Definition &only) {
               return isAlwaysThere(only.tokens, only.isIncludedByChoice);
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
  return TypeTrace(expression, names).isFixed(&expression);
}

} // namespace fencelint::unseen
