// Lowers expressions to terms, and their loads and stores to events.

#include "checks/lower/Interpreter.h"

#include "llvm/Support/SaveAndRestore.h"

namespace fencelint::lower {
namespace {

using namespace clang;

/// The one operand of an expression that only wraps it.
const Expr *wrapped(const Expr &expression) {
  if (const Expr *inner = expression.IgnoreParens(); inner != &expression)
    return inner;
  if (const auto *full = dyn_cast<FullExpr>(&expression))
    return full->getSubExpr();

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
  if (const auto *opaque = dyn_cast<OpaqueValueExpr>(&expression))
    return opaque->getSourceExpr();
  return nullptr;
}

/// What an initialiser list spells out, and what fills the rest of an array.
std::pair<ArrayRef<const Expr *>, const Expr *> partsOf(const Expr &list) {
  if (const auto *braces = dyn_cast<InitListExpr>(&list))
    return {braces->inits(), braces->getArrayFiller()};
  const auto &parentheses = cast<CXXParenListInitExpr>(list);
  return {parentheses.getInitExprs(), parentheses.getArrayFiller()};
}

bool isRow(const Expr *element) {
  return isa<InitListExpr>(element) && element->getType()->isArrayType();
}

bool fillsWithZeros(const Expr &list) {
  auto [elements, filler] = partsOf(list);
  auto hasZeros = [](const Expr *element) { return !isRow(element) || fillsWithZeros(*element); };
  return llvm::all_of(elements, hasZeros) &&
         (!filler || isa<ImplicitValueInitExpr>(filler) || (isRow(filler) && hasZeros(filler)));
}

/// Whether an expression does nothing but evaluate its operands.
bool isInert(const Expr &expression) {
  return isa<StringLiteral, IntegerLiteral, PredefinedExpr, SourceLocExpr, CXXTypeidExpr,
             CXXStdInitializerListExpr, CXXPseudoDestructorExpr, ExtVectorElementExpr,
             ShuffleVectorExpr, ConvertVectorExpr, ImaginaryLiteral, NoInitExpr, OffsetOfExpr,
             AddrLabelExpr, GNUNullExpr, VAArgExpr, ArrayInitIndexExpr>(expression);
}

} // namespace

TermId Interpreter::evaluate(const Expr *expression) {
  llvm::SaveAndRestore deeper(nesting, nesting + 1);
  if (!expression || !state.isLive() || !spend(1))
    return terms.unknown();
  if (expression->containsErrors()) {
    emit({.kind = Event::Kind::Unknown}, expression);
    return terms.unknown();
  }
  TermId result = evaluateLive(*expression);
  return result ? result : terms.unknown();
}

TermId Interpreter::test(const Expr *condition) {
  return truth(evaluate(condition), condition->getType());
}

TermId Interpreter::constantOf(const Expr &expression) {
  auto [entry, isNew] = constants.try_emplace(&expression);
  Expr::EvalResult result;
  if (isNew && !expression.isValueDependent() &&
      expression.getType()->isIntegralOrEnumerationType() && expression.EvaluateAsInt(result, ast))
    entry->second = terms.constantOf(constantOf(result.Val.getInt(), expression.getType()));
  return entry->second ? terms.constant(*entry->second) : 0;
}

/// Clang has its value already, and the initialiser may be a search through a whole table.
TermId Interpreter::constantOf(const VarDecl &variable) {
  const VarDecl *definition = nullptr;
  if (!variable.getType()->isIntegralOrEnumerationType() ||
      !variable.isUsableInConstantExpressions(ast) || !variable.getAnyInitializer(definition))
    return 0;
  const APValue *value = definition->evaluateValue();
  return value && value->isInt() ? constantOf(value->getInt(), variable.getType()) : 0;
}

TermId Interpreter::constantOf(const llvm::APSInt &value, QualType type) {
  return value.getBitWidth() > 64
             ? 0
             : terms.constant(wrap(value.extOrTrunc(64).getSExtValue(), {intType(type).bits}));
}

TermId Interpreter::evaluateLive(const Expr &expression) {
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
  if (const auto *full = dyn_cast<ExprWithCleanups>(&expression))
    return evaluateFull(*full);
  if (TermId value = isa<ConstantExpr>(expression) ? constantOf(expression) : 0)
    return value;
  if (TermId value = opaqueValues.lookup(dyn_cast<OpaqueValueExpr>(&expression)))
    return value;
  if (const Expr *inner = wrapped(expression))
    return evaluate(inner);
  if (const auto *call = dyn_cast<CallExpr>(&expression))
    return evaluateCall(*call);
  if (const auto *construction = dyn_cast<CXXConstructExpr>(&expression))
    return construct(*construction);
  if (const auto *subscript = dyn_cast<ArraySubscriptExpr>(&expression)) {
    TermId base = evaluate(subscript->getBase());
    return advance(base, subscript->getType(), evaluate(subscript->getIdx()),
                   subscript->getIdx()->getType());
  }
  if (const auto *choice = dyn_cast<ConditionalOperator>(&expression))
    return evaluateChoice(decide(*choice, *choice->getCond()), choice->getTrueExpr(),
                          choice->getFalseExpr());
  if (const auto *stored = dyn_cast<MaterializeTemporaryExpr>(&expression))
    return evaluateTemporary(*stored, *stored->getSubExpr());
  if (const auto *bound = dyn_cast<CXXBindTemporaryExpr>(&expression))
    return evaluateTemporary(*bound, *bound->getSubExpr());
  return evaluateRest(expression);
}

TermId Interpreter::evaluateRest(const Expr &expression) {
  if (const auto *list = dyn_cast<InitListExpr>(&expression); list && list->isTransparent())
    return initialiser(list->getInit(0));
  if (isa<InitListExpr, CXXParenListInitExpr>(expression))
    return evaluateList(expression);
  if (const auto *copy = dyn_cast<ArrayInitLoopExpr>(&expression)) {
    if (copy->getSubExpr()->HasSideEffects(ast))
      emit({.kind = Event::Kind::Unknown}, copy);
    return load(evaluate(copy->getCommonExpr()), copy->getType(), copy);
  }
  if (const auto *literal = dyn_cast<CompoundLiteralExpr>(&expression)) {
    TermId value = initialiser(literal->getInitializer());
    return literal->isGLValue() ? newObject(literal, value) : value;
  }
  if (const auto *choice = dyn_cast<BinaryConditionalOperator>(&expression)) {
    TermId common = evaluate(choice->getCommon());
    opaqueValues[choice->getOpaqueValue()] = common;
    return evaluateChoice(decide(*choice, *choice->getCond()), choice->getTrueExpr(),
                          choice->getFalseExpr());
  }
  if (const auto *lambda = dyn_cast<LambdaExpr>(&expression))
    return evaluateLambda(*lambda);
  if (const auto *inherited = dyn_cast<CXXInheritedCtorInitExpr>(&expression))
    return constructInherited(*inherited);
  if (isa<CXXThisExpr>(expression))
    return frame().self;
  if (isa<ImplicitValueInitExpr, CXXScalarValueInitExpr, CXXNullPtrLiteralExpr>(expression))
    return terms.constant(0);
  if (const auto *number = dyn_cast<FloatingLiteral>(&expression))
    return terms.constant(number->getValue().bitcastToAPInt().sextOrTrunc(64).getSExtValue());
  if (const auto *atomic = dyn_cast<AtomicExpr>(&expression))
    return evaluateAtomic(*atomic);
  if (const auto *statements = dyn_cast<StmtExpr>(&expression))
    return evaluateStatements(*statements->getSubStmt());
  if (const auto *made = dyn_cast<CXXNewExpr>(&expression))
    return evaluateNew(*made);
  if (const auto *freed = dyn_cast<CXXDeleteExpr>(&expression)) {
    evaluateDelete(*freed);
    return 0;
  }
  TermId value = constantOf(expression);
  return value ? value : evaluateUnknown(expression);
}

TermId Interpreter::evaluateStatements(const CompoundStmt &block) {
  ArrayRef<const Stmt *> body(block.body_begin(), block.size());
  const auto *last = body.empty() ? nullptr : dyn_cast<Expr>(body.back());
  TermId value = 0;
  inScope([&] {
    runBlock(body.drop_back(last ? 1 : 0));
    value = initialiser(last);
  });
  return value;
}

TermId Interpreter::evaluateUnknown(const Expr &expression) {
  if (isa<CXXThrowExpr>(expression))
    state.tails.clear();
  if (!state.isLive() || isa<UnaryExprOrTypeTraitExpr, CXXNoexceptExpr>(expression))
    return 0;
  llvm::SmallVector<TermId> operands;
  for (const Stmt *child : expression.children())
    operands.push_back(evaluate(dyn_cast_if_present<Expr>(child)));
  if (!isInert(expression)) {
    emit({.kind = Event::Kind::Unknown}, &expression);
    clobber(operands);
  }
  return combine(&expression, operands);
}

TermId Interpreter::evaluateName(const DeclRefExpr &name) {
  const ValueDecl *declaration = name.getDecl();
  if (TermId captured =
          name.refersToEnclosingVariableOrCapture() ? addressOfCaptured(*declaration) : 0)
    return captured;
  if (const auto *variable = dyn_cast<VarDecl>(declaration))
    return addressOf(*variable);
  if (const auto *binding = dyn_cast<BindingDecl>(declaration))
    return evaluate(binding->getBinding());
  if (const auto *function = dyn_cast<FunctionDecl>(declaration)) {
    functions[number(function)] = function;
    return terms.make(Op::Other, number(function));
  }
  return constantOf(name);
}

TermId Interpreter::evaluateMember(const MemberExpr &member) {
  TermId base = evaluate(member.getBase());
  if (const auto *variable = dyn_cast<VarDecl>(member.getMemberDecl()))
    return addressOf(*variable);
  const auto *field = dyn_cast<FieldDecl>(member.getMemberDecl());
  if (!field)
    return constantOf(member);
  if (!member.isArrow() && member.getBase()->isPRValue())
    return terms.field(base, numberOf(*field));
  TermId address = memberOf(base, *field);
  return field->getType()->isReferenceType() ? load(address, ast.VoidPtrTy, &member) : address;
}

TermId Interpreter::evaluateChoice(TermId condition, const Expr *ifTrue, const Expr *ifFalse) {
  ThreadState other = branch(condition);
  TermId first = evaluate(ifTrue);
  std::swap(state, other);
  TermId second = evaluate(ifFalse);
  other.merge(std::move(state), terms);
  state = std::move(other);
  return either(condition, first, second, terms);
}

TermId Interpreter::evaluateList(const Expr &list) {
  const CXXRecordDecl *record = list.getType()->getAsCXXRecordDecl();
  TermId value = terms.constant(0);
  if (list.getType()->isArrayType())
    return withElements(fillsWithZeros(list) ? value : terms.unknown(), 0, list);
  ArrayRef<const Expr *> parts = partsOf(list).first;
  if (!record || record->isUnion())
    return parts.empty() ? value : initialiser(parts.front());
  for (const CXXBaseSpecifier &base : record->bases()) {
    TermId part = parts.empty() ? terms.unknown() : initialiser(parts.consume_front());
    std::optional<int64_t> field = numberOf(*record, base.getType());
    value = field ? terms.updated(value, *field, part) : part;
  }
  for (const FieldDecl *field : record->fields()) {
    if (parts.empty() || field->isUnnamedBitField())
      continue;
    // A member's default may name the members before it.
    const Expr *part = parts.consume_front();
    llvm::SaveAndRestore self(frame().self, isa<CXXDefaultInitExpr>(part) ? newObject(field, value)
                                                                          : frame().self);
    value = terms.updated(value, numberOf(*field), initialiser(part));
  }
  return value;
}

// An array of arrays is one run of elements, as its addresses are.
TermId Interpreter::withElements(TermId array, int64_t offset, const Expr &list) {
  auto [elements, filler] = partsOf(list);
  int64_t end = offset + sizeOf(list.getType());
  auto add = [&](const Expr *element) {
    array = isRow(element)
                ? withElements(array, offset, *element)
                : terms.make(Op::Update, elementField(offset), array, initialiser(element));
    offset += sizeOf(element->getType());
  };
  llvm::for_each(elements, add);
  // Two runs show all that one element's events can follow or precede.
  for (int run = 0; run < 2 && filler && offset < end && filler->HasSideEffects(ast); ++run)
    add(filler);
  return array;
}

TermId Interpreter::combine(const void *function, ArrayRef<TermId> arguments) {
  TermId result = 0;
  for (TermId argument : arguments)
    result = terms.make(Op::Other, number(function), argument, result);
  return result ? result : terms.unknown();
}

} // namespace fencelint::lower
