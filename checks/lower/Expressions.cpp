// Lowers expressions to terms, and their loads and stores to events.

#include "checks/lower/Interpreter.h"

#include "llvm/ADT/bit.h"
#include "llvm/Support/SaveAndRestore.h"

namespace fencelint::lower {
namespace {

using namespace clang;

/// The one operand of an expression that only wraps it.
const Expr *wrapped(const Expr &expression) {
  if (const auto *parentheses = dyn_cast<ParenExpr>(&expression))
    return parentheses->getSubExpr();
  if (const auto *full = dyn_cast<FullExpr>(&expression))
    return full->getSubExpr();
  if (const auto *bound = dyn_cast<CXXBindTemporaryExpr>(&expression))
    return bound->getSubExpr();
  if (const auto *argument = dyn_cast<CXXDefaultArgExpr>(&expression))
    return argument->getExpr();
  if (const auto *initialiser = dyn_cast<CXXDefaultInitExpr>(&expression))
    return initialiser->getExpr();
  if (const auto *substituted = dyn_cast<SubstNonTypeTemplateParmExpr>(&expression))
    return substituted->getReplacement();
  if (const auto *rewritten = dyn_cast<CXXRewrittenBinaryOperator>(&expression))
    return rewritten->getSemanticForm();
  if (const auto *property = dyn_cast<PseudoObjectExpr>(&expression))
    return property->getResultExpr();
  return nullptr;
}

std::optional<int64_t> constantValue(const Expr &expression, const ASTContext &ast) {
  Expr::EvalResult result;
  if (expression.isValueDependent() || !expression.getType()->isIntegralOrEnumerationType() ||
      !expression.EvaluateAsInt(result, ast))
    return std::nullopt;
  return result.Val.getInt().extOrTrunc(64).getExtValue();
}

} // namespace

TermId Interpreter::evaluate(const Expr *expression) {
  llvm::SaveAndRestore deeper(nesting, nesting + 1);
  if (!expression || !state.isLive() || !spend(1) || expression->containsErrors())
    return terms.unknown();
  TermId result = evaluateLive(*expression);
  return result ? result : terms.unknown();
}

TermId Interpreter::test(const Expr *condition) { return terms.truth(evaluate(condition)); }

TermId Interpreter::evaluateLive(const Expr &expression) {
  if (const Expr *inner = wrapped(expression))
    return evaluate(inner);
  if (const auto *cast = dyn_cast<CastExpr>(&expression))
    return evaluateCast(*cast);
  if (const auto *name = dyn_cast<DeclRefExpr>(&expression))
    return evaluateName(*name);
  if (const auto *binary = dyn_cast<BinaryOperator>(&expression))
    return evaluateBinary(*binary);
  if (const auto *unary = dyn_cast<UnaryOperator>(&expression))
    return evaluateUnary(*unary);
  if (const auto *member = dyn_cast<MemberExpr>(&expression))
    return evaluateMember(*member);
  if (const auto *call = dyn_cast<CallExpr>(&expression))
    return evaluateCall(*call);
  if (const auto *construction = dyn_cast<CXXConstructExpr>(&expression))
    return construct(*construction);
  if (const auto *subscript = dyn_cast<ArraySubscriptExpr>(&expression)) {
    TermId base = evaluate(subscript->getBase());
    return terms.apply(Op::Offset, base, evaluate(subscript->getIdx()));
  }
  if (const auto *choice = dyn_cast<ConditionalOperator>(&expression))
    return evaluateChoice(test(choice->getCond()), choice->getTrueExpr(), choice->getFalseExpr());
  if (const auto *temporary = dyn_cast<MaterializeTemporaryExpr>(&expression)) {
    TermId value = evaluate(temporary->getSubExpr());
    TermId object = newObject(temporary);
    store(object, value);
    return object;
  }
  return evaluateRest(expression);
}

TermId Interpreter::evaluateRest(const Expr &expression) {
  if (const auto *list = dyn_cast<InitListExpr>(&expression))
    return evaluateList(*list);
  if (const auto *lambda = dyn_cast<LambdaExpr>(&expression))
    return evaluateLambda(*lambda);
  if (isa<CXXThisExpr>(expression))
    return frame().self;
  if (isa<ImplicitValueInitExpr, CXXScalarValueInitExpr, CXXNullPtrLiteralExpr>(expression))
    return terms.constant(0);
  if (const auto *number = dyn_cast<FloatingLiteral>(&expression))
    return number->getValue().isZero()
               ? terms.constant(0)
               : terms.make(Op::Other,
                            llvm::bit_cast<int64_t>(number->getValueAsApproximateDouble()));
  if (const auto *atomic = dyn_cast<AtomicExpr>(&expression)) {
    bool stores = atomic->getOpAsString().contains("store");
    return emitAccess({.reads = !stores,
                       .writes = !atomic->getOpAsString().contains("load"),
                       .acquires = true,
                       .releases = true,
                       .isSequential = true,
                       .mode = AccessMode::Atomic,
                       .address = evaluate(atomic->getPtr()),
                       .value = terms.unknown()},
                      atomic);
  }
  if (const auto *statements = dyn_cast<StmtExpr>(&expression)) {
    ArrayRef<const Stmt *> body(statements->getSubStmt()->body_begin(),
                                statements->getSubStmt()->size());
    const auto *last = body.empty() ? nullptr : dyn_cast<Expr>(body.back());
    runBlock(body.drop_back(last ? 1 : 0));
    return evaluate(last);
  }
  if (const auto *made = dyn_cast<CXXNewExpr>(&expression);
      made && made->getNumPlacementArgs() == 1) {
    TermId address = evaluate(made->getPlacementArg(0));
    if (made->getInitializer())
      store(address, evaluate(made->getInitializer()), {}, made);
    return address;
  }
  if (isa<CXXThrowExpr>(expression))
    state.tails.clear();
  if (std::optional<int64_t> value = constantValue(expression, ast))
    return terms.constant(*value);
  for (const Stmt *child : expression.children())
    if (!isa<UnaryExprOrTypeTraitExpr, CXXNoexceptExpr>(expression))
      evaluate(dyn_cast_if_present<Expr>(child));
  return 0;
}

TermId Interpreter::evaluateCast(const CastExpr &cast) {
  const Expr *operand = cast.getSubExpr();
  if (cast.getCastKind() == CK_LValueToRValue && operand->getType().isConstQualified())
    if (const auto *name = dyn_cast<DeclRefExpr>(operand->IgnoreParens());
        name && name->isNonOdrUse())
      if (std::optional<int64_t> value = constantValue(cast, ast))
        return terms.constant(*value);
  TermId value = evaluate(operand);
  switch (cast.getCastKind()) {
  case CK_LValueToRValue:
  case CK_LValueToRValueBitCast:
    return load(value, operand->getType(), operand);
  case CK_ArrayToPointerDecay:
    return terms.apply(Op::Offset, value, terms.constant(0));
  case CK_IntegralToBoolean:
  case CK_PointerToBoolean:
  case CK_FloatingToBoolean:
    return terms.truth(value);
  default:
    return value;
  }
}

TermId Interpreter::evaluateName(const DeclRefExpr &name) {
  const ValueDecl *declaration = name.getDecl();
  if (const auto *variable = dyn_cast<VarDecl>(declaration))
    return addressOf(*variable);
  if (const auto *binding = dyn_cast<BindingDecl>(declaration))
    return evaluate(binding->getBinding());
  if (const auto *function = dyn_cast<FunctionDecl>(declaration)) {
    functions[number(function)] = function;
    return terms.make(Op::Other, number(function));
  }
  std::optional<int64_t> value = constantValue(name, ast);
  return value ? terms.constant(*value) : 0;
}

TermId Interpreter::evaluateMember(const MemberExpr &member) {
  TermId base = evaluate(member.getBase());
  if (const auto *variable = dyn_cast<VarDecl>(member.getMemberDecl()))
    return addressOf(*variable);
  const auto *field = dyn_cast<FieldDecl>(member.getMemberDecl());
  if (!field) {
    std::optional<int64_t> value = constantValue(member, ast);
    return value ? terms.constant(*value) : 0;
  }
  if (!member.isArrow() && member.getBase()->isPRValue())
    return terms.field(base, number(field));
  TermId address = memberOf(base, *field);
  return field->getType()->isReferenceType() ? load(address, {}, &member) : address;
}

TermId Interpreter::evaluateUnary(const UnaryOperator &unary) {
  const Expr *operand = unary.getSubExpr();
  TermId value = evaluate(operand);
  if (unary.isIncrementDecrementOp()) {
    TermId old = load(value, operand->getType(), operand);
    store(value,
          terms.apply(operand->getType()->isPointerType() ? Op::Offset : Op::Add, old,
                      terms.constant(unary.isIncrementOp() ? 1 : -1)),
          operand->getType(), &unary);
    return unary.isPostfix() ? old : value;
  }
  switch (unary.getOpcode()) {
  case UO_Minus:
    return terms.negative(value);
  case UO_Not:
    return terms.apply(Op::Add, terms.negative(value), terms.constant(-1));
  case UO_LNot:
    return terms.apply(Op::Not, terms.truth(value));
  default:
    return value;
  }
}

TermId Interpreter::evaluateBinary(const BinaryOperator &binary) {
  const Expr *left = binary.getLHS();
  if (binary.isLogicalOp()) {
    bool isAnd = binary.getOpcode() == BO_LAnd;
    TermId first = test(left);
    ThreadState decided = branch(isAnd ? first : terms.apply(Op::Not, first));
    TermId second = test(binary.getRHS());
    state.merge(std::move(decided), terms);
    return terms.apply(isAnd ? Op::And : Op::Or, first, second);
  }
  if (binary.isAssignmentOp()) {
    TermId value = evaluate(binary.getRHS());
    TermId address = evaluate(left);
    if (binary.isCompoundAssignmentOp())
      value = arithmetic(binary, load(address, left->getType(), left), value);
    store(address, value, left->getType(), &binary);
    return address;
  }
  TermId first = evaluate(left);
  TermId second = evaluate(binary.getRHS());
  if (binary.isCommaOp())
    return second;
  return binary.isComparisonOp() ? evaluateComparison(binary, first, second)
                                 : arithmetic(binary, first, second);
}

TermId Interpreter::evaluateComparison(const BinaryOperator &comparison, TermId left,
                                       TermId right) {
  BinaryOperatorKind kind = comparison.getOpcode();
  if (!comparison.isEqualityOp()) {
    if (kind == BO_GT || kind == BO_LE)
      std::swap(left, right);
    TermId less = terms.apply(Op::Less, left, right);
    return kind == BO_LT || kind == BO_GT ? less : terms.apply(Op::Not, less);
  }
  bool floating = comparison.getLHS()->getType()->isRealFloatingType();
  TermId equal = terms.apply(floating ? Op::FloatEqual : Op::Equal, left, right);
  if (currentLoop >= 0) {
    Comparison &noted =
        graph.comparisons.emplace_back(Comparison{&comparison, currentLoop, left, right, equal});
    const Event *swap = lastSwap ? &graph.events[*lastSwap] : nullptr;
    const auto *call =
        swap && swap->call == currentCall ? dyn_cast<CallExpr>(swap->syntax) : nullptr;
    for (unsigned index = 0; call && index < call->getNumArgs(); ++index) {
      const auto *name = dyn_cast<DeclRefExpr>(call->getArg(index)->IgnoreParenImpCasts());
      if (name && state.read({number(name->getDecl())}, terms) == swap->expected)
        noted.expectedVariable = name->getDecl();
    }
  }
  return kind == BO_EQ ? equal : terms.apply(Op::Not, equal);
}

TermId Interpreter::arithmetic(const BinaryOperator &binary, TermId left, TermId right) {
  BinaryOperatorKind kind = binary.isCompoundAssignmentOp()
                                ? BinaryOperator::getOpForCompoundAssignment(binary.getOpcode())
                                : binary.getOpcode();
  if (kind == BO_Add && binary.getRHS()->getType()->isPointerType())
    std::swap(left, right);
  if (kind == BO_Add || kind == BO_Sub)
    return terms.apply(binary.getType()->isPointerType() ? Op::Offset : Op::Add, left,
                       kind == BO_Sub ? terms.negative(right) : right);
  if (kind == BO_Mul || kind == BO_Div || kind == BO_Rem)
    return terms.apply(kind == BO_Mul   ? Op::Multiply
                       : kind == BO_Div ? Op::Divide
                                        : Op::Remainder,
                       left, right);

  int64_t bits = terms.constantOf(right).value_or(-1);
  if ((kind == BO_Shl || kind == BO_Shr) && bits >= 0 && bits < 63)
    return terms.apply(kind == BO_Shl ? Op::Multiply : Op::Divide, left,
                       terms.constant(int64_t(1) << bits));
  if (kind == BO_And && bits > 0 && llvm::isMask_64(bits) && bits < INT64_MAX)
    return terms.apply(Op::Remainder, left, terms.constant(bits + 1));
  if ((kind == BO_And || kind == BO_Or) &&
      binary.getLHS()->IgnoreImpCasts()->getType()->isBooleanType() &&
      binary.getRHS()->IgnoreImpCasts()->getType()->isBooleanType())
    return terms.apply(kind == BO_And ? Op::And : Op::Or, terms.truth(left), terms.truth(right));
  if (std::optional<int64_t> first = terms.constantOf(left); first && bits >= 0 && kind == BO_Or)
    return terms.constant(*first | bits);
  return terms.make(Op::Other, -1 - kind, left, right);
}

TermId Interpreter::evaluateChoice(TermId condition, const Expr *ifTrue, const Expr *ifFalse) {
  ThreadState other = branch(condition);
  TermId first = evaluate(ifTrue);
  std::swap(state, other);
  TermId second = evaluate(ifFalse);
  other.merge(std::move(state), terms);
  state = std::move(other);
  return terms.select(condition, first, second);
}

TermId Interpreter::evaluateList(const InitListExpr &list) {
  const CXXRecordDecl *record = list.getType()->getAsCXXRecordDecl();
  if (list.isTransparent() || (record && record->isUnion()) ||
      (!record && !list.getType()->isArrayType()))
    return list.getNumInits() == 0 ? terms.constant(0) : evaluate(list.getInit(0));
  TermId value = terms.constant(0);
  unsigned bases = record ? record->getNumBases() : 0;
  auto field = record ? record->field_begin() : RecordDecl::field_iterator();
  for (auto [index, element] : llvm::enumerate(list.inits())) {
    TermId part = evaluate(element);
    if (index < bases)
      value = part;
    else if (!record)
      value = terms.make(Op::Update, elementField(static_cast<int64_t>(index)), value, part);
    else if (field != record->field_end())
      value = terms.make(Op::Update, number(*field++), value, part);
  }
  return value;
}

// A lambda's body names the captured variables themselves, so the closure holds nothing.
TermId Interpreter::evaluateLambda(const LambdaExpr &lambda) {
  capturedSelf[lambda.getLambdaClass()] = frame().self;
  for (const LambdaCapture &capture : lambda.captures())
    if (lambda.isInitCapture(&capture))
      declare(*capture.getCapturedVar());
  return terms.constant(0);
}

TermId Interpreter::combine(const void *function, ArrayRef<TermId> arguments) {
  TermId result = 0;
  for (TermId argument : arguments)
    result = terms.make(Op::Other, number(function), argument, result);
  return result ? result : terms.unknown();
}

} // namespace fencelint::lower
