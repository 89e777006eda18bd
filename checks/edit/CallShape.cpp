#include "checks/edit/CallShape.h"

#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"

namespace fencelint::edit {
namespace {

using namespace clang;

bool isPostfix(const Expr *expression) {
  if (const auto *overloaded = dyn_cast<CXXOperatorCallExpr>(expression))
    return overloaded->getOperator() == OO_Subscript || overloaded->getOperator() == OO_Call;
  if (const auto *unary = dyn_cast<UnaryOperator>(expression))
    return unary->isPostfix();
  if (const auto *call = dyn_cast<CXXMemberCallExpr>(expression))
    return !isa_and_nonnull<CXXConversionDecl>(call->getMethodDecl());
  return isa<DeclRefExpr, MemberExpr, ArraySubscriptExpr, CallExpr, ParenExpr, CXXNamedCastExpr,
             CXXFunctionalCastExpr>(expression);
}

/// Whether a `*` in front applies to the whole expression.
bool bindsLikeUnary(const Expr *expression) {
  if (const auto *overloaded = dyn_cast<CXXOperatorCallExpr>(expression))
    return !overloaded->isInfixBinaryOp();
  return isPostfix(expression) || isa<UnaryOperator, CStyleCastExpr>(expression);
}

/// GCC binds no reference to a packed field, though it takes its address.
bool isPackedField(const Expr *expression) {
  const auto *member = dyn_cast<MemberExpr>(expression->IgnoreParens());
  const auto *field = member ? dyn_cast<FieldDecl>(member->getMemberDecl()) : nullptr;
  return field && (field->hasAttr<PackedAttr>() || field->getParent()->hasAttr<PackedAttr>());
}

/// Relates syntax to the tokens of one piece of text: a file, or one expansion of a macro's body.
class ShapeFinder {
public:
  ShapeFinder(SourceLocation name, const SourceManager &sources, source::UserFiles &files)
      : sources(sources), home(sources.getFileID(outOfArguments(name))),

        text(files.text(sources.getFileID(sources.getSpellingLoc(name)))) {
    shape.name = *spelled(name);
  }

  std::optional<CallShape> find(const CallExpr &call) {
    std::optional<unsigned> begin = spelled(call.getBeginLoc());
    std::optional<size_t> close = text.closingParenthesis(shape.name + 1);
    if (!begin || !close || close != spelled(call.getRParenLoc()) ||
        text.tokens()[*begin].directive != text.tokens()[*close].directive)
      return std::nullopt;
    shape.begin = *begin;
    shape.close = *close;
    if (call.getNumArgs() == 0)
      return shape;

    std::optional<unsigned> value = enclosing(call.getArg(1)->getBeginLoc());
    std::optional<unsigned> pointerEnd = enclosing(call.getArg(0)->getEndLoc());
    if (!value || !pointerEnd || *pointerEnd >= *value || text.spelling(*value - 1) != ",")
      return std::nullopt;
    shape.comma = *value - 1;
    shape.operand = operand(unwrap({call.getArg(0), shape.name + 2, shape.comma - 1}));
    return shape;
  }

private:
  /// An expression and the tokens `[first, last]` that produce it.
  struct Span {
    const Expr *expression;
    unsigned first;
    unsigned last;
  };

  SourceLocation outOfArguments(SourceLocation location) const {
    while (sources.isMacroArgExpansion(location))
      location = sources.getImmediateSpellingLoc(location);
    return location;
  }

  /// The token at a location, if it is written in this very text.
  std::optional<unsigned> spelled(SourceLocation location) const {
    location = outOfArguments(location);
    if (sources.getFileID(location) != home)
      return std::nullopt;
    return text.tokenAt(sources.getDecomposedSpellingLoc(location).second);
  }

  /// The token between the call's parentheses that is, or expands to, the one at a location.
  std::optional<unsigned> enclosing(SourceLocation location) const {
    if (sources.getFileID(location) == home) {
      std::optional<unsigned> token = spelled(location);
      return token > shape.name + 1 && token < shape.close ? token : std::nullopt;
    }
    if (location.isFileID())
      return std::nullopt;
    if (auto token = enclosing(sources.getImmediateExpansionRange(location).getBegin()))
      return token;
    if (sources.isMacroArgExpansion(location))
      return enclosing(sources.getImmediateSpellingLoc(location));
    return std::nullopt;
  }

  /// Whether no macro or macro parameter stands at either end, where it could change the grouping.
  bool isLiteral(const Span &span) const {
    return spelled(span.expression->getBeginLoc()) == span.first &&
           spelled(span.expression->getEndLoc()) == span.last;
  }

  /// Whether that also holds for each operand, so that no macro can regroup the operators.
  bool isLiteralThroughout(const Expr *expression) const {
    expression = expression->IgnoreImplicit();
    const auto *binary = dyn_cast<BinaryOperator>(expression);
    return spelled(expression->getBeginLoc()) && spelled(expression->getEndLoc()) &&
           (!binary ||
            (isLiteralThroughout(binary->getLHS()) && isLiteralThroughout(binary->getRHS())));
  }

  /// Drops the parentheses that an argument or an index does not need.
  Span unwrap(Span span) const {
    span.expression = span.expression->IgnoreImplicit();
    const auto *parentheses = dyn_cast<ParenExpr>(span.expression);
    if (!parentheses || !isLiteral(span))
      return span;
    const Expr *inner = parentheses->getSubExpr();
    const auto *binary = dyn_cast<BinaryOperator>(inner->IgnoreImplicit());
    const auto *overloaded = dyn_cast<CXXOperatorCallExpr>(inner->IgnoreImplicit());
    if ((binary && binary->isCommaOp()) || (overloaded && overloaded->getOperator() == OO_Comma))
      return span;
    return unwrap({inner, span.first + 1, span.last - 1});
  }

  std::optional<Operand> addressOf(const Span &span) const {
    const auto *unary = dyn_cast<UnaryOperator>(span.expression);
    if (!unary || unary->getOpcode() != UO_AddrOf || unary->getSubExpr()->isTypeDependent() ||
        !isLiteral(span) || isPackedField(unary->getSubExpr()))
      return std::nullopt;
    Span object = unwrap({unary->getSubExpr(), span.first + 1, span.last});
    return Operand{Operand::Form::Object, object.first, object.last};
  }

  /// `p + i + j` is not `p[i + j]`: that sum could overflow where the pointer's does not.
  std::optional<Operand> subscript(const Span &span) const {
    const auto *sum = dyn_cast<BinaryOperator>(span.expression);
    if (!sum || sum->getOpcode() != BO_Add || !sum->getLHS()->getType()->isPointerType())
      return std::nullopt;
    std::optional<unsigned> plus = spelled(sum->getOperatorLoc());
    if (!plus || *plus <= span.first || *plus >= span.last)
      return std::nullopt;
    Span pointer{sum->getLHS()->IgnoreImplicit(), span.first, *plus - 1};
    Span index{sum->getRHS()->IgnoreImplicit(), *plus + 1, span.last};
    if (!isPostfix(pointer.expression) || !isLiteral(pointer) || !isLiteral(index) ||
        !isLiteralThroughout(index.expression))
      return std::nullopt;
    if (Span bare = unwrap(pointer); isPostfix(bare.expression) && isLiteral(bare))
      pointer = bare;
    index = unwrap(index);
    // `p[[] { ... }()]` would read as an attribute.
    if (text.spelling(index.first) == "[")
      return std::nullopt;
    return Operand{Operand::Form::Subscript, pointer.first, pointer.last, index.first, index.last};
  }

  Operand operand(const Span &span) const {
    if (std::optional<Operand> object = addressOf(span))
      return *object;
    if (std::optional<Operand> element = subscript(span))
      return *element;
    bool bare = bindsLikeUnary(span.expression) && isLiteral(span);
    return {bare ? Operand::Form::Star : Operand::Form::Parenthesised, span.first, span.last};
  }

  const SourceManager &sources;
  FileID home;

  const source::SourceText &text;
  CallShape shape;
};

} // namespace

std::optional<CallShape> findCallShape(const CallExpr &call, SourceLocation name,
                                       const SourceManager &sources, source::UserFiles &files) {
  return ShapeFinder(name, sources, files).find(call);
}

} // namespace fencelint::edit
