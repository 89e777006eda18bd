// Lowers conversions and operators, with the widths and signs that C++ gives them.

#include "checks/lower/Interpreter.h"

namespace fencelint::lower {
namespace {

using namespace clang;

const CXXRecordDecl *classOf(QualType type) {
  return type->isPointerType() ? type->getPointeeCXXRecordDecl() : type->getAsCXXRecordDecl();
}

/// For a conversion from or to a floating type. Nothing if the number does not fit.
std::optional<int64_t> convertConstant(int64_t value, QualType from, QualType to,
                                       const ASTContext &ast) {
  constexpr auto rounding = llvm::APFloat::rmNearestTiesToEven;
  llvm::APInt bits = llvm::APInt(64, value).trunc(ast.getTypeSize(from));
  bool isExact = false;
  if (!to->isRealFloatingType()) {
    llvm::APSInt integer(ast.getTypeSize(to), !to->isSignedIntegerOrEnumerationType());
    auto status = llvm::APFloat(ast.getFloatTypeSemantics(from), bits)
                      .convertToInteger(integer, llvm::APFloat::rmTowardZero, &isExact);
    return status == llvm::APFloat::opInvalidOp ? std::nullopt
                                                : std::optional(integer.getSExtValue());
  }
  llvm::APFloat number(ast.getFloatTypeSemantics(to));
  if (from->isRealFloatingType()) {
    number = llvm::APFloat(ast.getFloatTypeSemantics(from), bits);
    number.convert(ast.getFloatTypeSemantics(to), rounding, &isExact);
  } else {
    number.convertFromAPInt(bits, from->isSignedIntegerOrEnumerationType(), rounding);
  }
  return number.bitcastToAPInt().getSExtValue();
}

Op operatorFor(BinaryOperatorKind kind) {
  constexpr std::pair<BinaryOperatorKind, Op> operators[] = {
      {BO_Add, Op::Add},       {BO_Mul, Op::Multiply},  {BO_Div, Op::Divide},
      {BO_Rem, Op::Remainder}, {BO_Shl, Op::ShiftLeft}, {BO_Shr, Op::ShiftRight},
      {BO_And, Op::BitAnd},    {BO_Or, Op::BitOr},      {BO_Xor, Op::BitXor}};
  for (auto [own, op] : operators)
    if (own == kind)
      return op;
  return Op::None;
}

} // namespace

TermId Interpreter::evaluateCast(const CastExpr &cast) {
  const Expr *operand = cast.getSubExpr();
  QualType from = operand->getType();
  if (cast.getCastKind() == CK_LValueToRValue && from.isConstQualified()) {
    const Expr *name = operand->IgnoreParens();
    const auto *variable = isa<DeclRefExpr, MemberExpr>(name)
                               ? dyn_cast_if_present<VarDecl>(name->getReferencedDeclOfCallee())
                               : nullptr;
    if (TermId value = variable ? constantOf(*variable) : 0) {
      // A static member may be named through an object that has effects of its own.
      if (const auto *member = dyn_cast<MemberExpr>(name))
        evaluate(member->getBase());
      return value;
    }
    const auto *plain = dyn_cast<DeclRefExpr>(name);
    if (plain ? plain->isNonOdrUse() : isa<MemberExpr, ArraySubscriptExpr>(name))
      if (TermId value = constantOf(cast))
        return value;
  }
  TermId value = evaluate(operand);
  switch (cast.getCastKind()) {
  case CK_LValueToRValue:
  case CK_LValueToRValueBitCast:
    return load(value, from, operand);
  case CK_ArrayToPointerDecay:
    return terms.apply(Op::Offset, value, terms.constant(0));
  case CK_DerivedToBase:
  case CK_UncheckedDerivedToBase:
  case CK_BaseToDerived:
    return castClass(cast, value);
  case CK_PointerToIntegral:
    graph.pointers.insert(value);
    [[fallthrough]];
  case CK_IntegralToPointer:
  case CK_IntegralCast:
  case CK_IntegralToBoolean:
  case CK_PointerToBoolean:
  case CK_FloatingToBoolean:
  case CK_IntegralToFloating:
  case CK_FloatingToIntegral:
  case CK_FloatingCast:
    return convert(value, from, cast.getType());
  case CK_BitCast:
  case CK_LValueBitCast:
    if (cellAt(value))
      extents[value] =
          std::max(extents.lookup(value), sizeOf(cast.isGLValue() ? from : from->getPointeeType()));
    if (QualType held = cast.isGLValue() ? from : from->getPointeeType();
        !held.isNull() && held->isRealFloatingType() && cellAt(value))
      graph.floatBits.insert(load(value, {}, &cast));
    // Through another type, an access to a thread's own array may cover other elements.
    if (terms[value].op == Op::Offset && cellAt(value) && from->isPointerType() &&
        cast.getType()->isPointerType() &&
        sizeOf(cast.getType()->getPointeeType()) > sizeOf(from->getPointeeType()) &&
        sizeOf(from->getPointeeType()) > 0)
      return terms.apply(Op::Offset, value, terms.unknown());
    return value;
  default:
    return value;
  }
}

TermId Interpreter::castClass(const CastExpr &cast, TermId address) {
  bool descends = cast.getCastKind() == CK_BaseToDerived;
  const CXXRecordDecl *derived = classOf(descends ? cast.getType() : cast.getSubExpr()->getType());
  llvm::SmallVector<std::pair<const CXXRecordDecl *, QualType>> steps;
  for (const CXXBaseSpecifier *base : cast.path()) {
    if (!derived)
      return address;
    steps.emplace_back(derived, base->getType());
    derived = base->getType()->getAsCXXRecordDecl();
  }
  if (descends)
    std::ranges::reverse(steps);
  for (auto [record, base] : steps)
    address = descends ? derivedOf(address, *record, base) : baseOf(address, *record, base);
  return address;
}

TermId Interpreter::convert(TermId value, QualType from, QualType to) {
  if (ast.hasSameUnqualifiedType(from, to))
    return value;
  if (to->isBooleanType())
    return truth(value, from);
  IntType source = intType(from);
  IntType target = intType(to);
  if (!from->isRealFloatingType() && !to->isRealFloatingType())
    return terms.convert(value, source, target);
  std::optional<int64_t> constant = terms.constantOf(value);
  if (constant && from->isScalarType() && to->isScalarType() &&
      std::max(source.bits, target.bits) <= 64)
    if (std::optional<int64_t> converted = convertConstant(*constant, from, to, ast))
      return terms.constant(*converted);
  if (from->isRealFloatingType() && to->isRealFloatingType())
    return applyFloat(FloatFunction::Conversion,
                      ast.getConstType(to).getCanonicalType().getAsOpaquePtr(), value);
  return combine(to.getCanonicalType().getTypePtr(), value);
}

TermId Interpreter::applyFloat(FloatFunction function, const void *identity, TermId a, TermId b) {
  graph.floatFunctions[number(identity)] = function;
  return terms.make(Op::Other, number(identity), a, b);
}

TermId Interpreter::truth(TermId value, QualType type) {
  if (!type->isRealFloatingType())
    return terms.truth(value, intType(type));
  return terms.apply(Op::Not, terms.apply(Op::FloatEqual, value, terms.constant(0), intType(type)));
}

TermId Interpreter::negative(TermId value, QualType type) {
  IntType width = intType(type);
  if (!type->isRealFloatingType())
    return terms.negative(value, width);
  return terms.apply(Op::BitXor, value,
                     terms.constant(llvm::minIntN(std::min<int>(width.bits, 64))), width);
}

TermId Interpreter::advance(TermId pointer, QualType pointee, TermId count, QualType countType) {
  return terms.apply(Op::Offset, pointer,
                     terms.apply(Op::Multiply, terms.convert(count, intType(countType), {}),
                                 terms.constant(std::max<int64_t>(sizeOf(pointee), 1))));
}

TermId Interpreter::evaluateUnary(const UnaryOperator &unary) {
  const Expr *operand = unary.getSubExpr();
  QualType type = operand->getType();
  TermId value = evaluate(operand);
  if (unary.isIncrementDecrementOp()) {
    TermId old = load(value, type, operand);
    QualType stepType = type->isPointerType() ? ast.IntTy : type;
    TermId step = convert(terms.constant(unary.isIncrementOp() ? 1 : -1), ast.IntTy, stepType);
    store(value, arithmetic(BO_Add, old, type, step, stepType), type, &unary);
    return unary.isPostfix() ? old : value;
  }
  switch (unary.getOpcode()) {
  case UO_Minus:
    return negative(value, type);
  case UO_Not:
    return terms.apply(Op::BitXor, value, terms.constant(-1), intType(type));
  case UO_LNot:
    return terms.apply(Op::Not, truth(value, type));
  default:
    return value;
  }
}

TermId Interpreter::evaluateBinary(const BinaryOperator &binary) {
  const Expr *left = binary.getLHS();
  if (binary.isLogicalOp()) {
    bool isAnd = binary.getOpcode() == BO_LAnd;
    TermId first = decide(binary, *left);
    ThreadState decided = branch(isAnd ? first : terms.apply(Op::Not, first));
    TermId second = decide(binary, *binary.getRHS());
    state.merge(std::move(decided), terms);
    return terms.apply(isAnd ? Op::And : Op::Or, first, second);
  }
  if (binary.isAssignmentOp())
    return evaluateAssignment(binary);
  TermId first = evaluate(left);
  TermId second = evaluate(binary.getRHS());
  if (binary.isCommaOp())
    return second;
  if (binary.isRelationalOp() || binary.isEqualityOp())
    return evaluateComparison(binary, first, second);
  return arithmetic(binary.getOpcode(), first, left->getType(), second, binary.getRHS()->getType());
}

TermId Interpreter::evaluateAssignment(const BinaryOperator &assignment) {
  const Expr *target = assignment.getLHS();
  QualType type = target->getType();
  TermId value = evaluate(assignment.getRHS());
  TermId address = evaluate(target);
  if (const auto *compound = dyn_cast<CompoundAssignOperator>(&assignment)) {
    BinaryOperatorKind kind = BinaryOperator::getOpForCompoundAssignment(compound->getOpcode());
    QualType wide = compound->getComputationLHSType();
    QualType operand = compound->getRHS()->getType();
    // Widening for a sum and narrowing again changes no bit, and would hide a loop's step.
    if (compound->isAdditiveOp(kind) && wide->isIntegerType() && !type->isBooleanType()) {
      value = convert(value, operand, type);
      wide = operand = type;
    }
    TermId old = convert(load(address, type, target), type, wide);
    value = convert(arithmetic(kind, old, wide, value, operand), wide, type);
  }
  store(address, value, type, &assignment);
  return address;
}

TermId Interpreter::evaluateComparison(const BinaryOperator &comparison, TermId left,
                                       TermId right) {
  BinaryOperatorKind kind = comparison.getOpcode();
  bool floating = comparison.getLHS()->getType()->isRealFloatingType();
  IntType type = intType(comparison.getLHS()->getType());
  if (!comparison.isEqualityOp()) {
    if (kind == BO_GT || kind == BO_LE)
      std::swap(left, right);
    TermId less = terms.apply(floating ? Op::FloatLess : Op::Less, left, right, type);
    return kind == BO_LT || kind == BO_GT ? less : terms.apply(Op::Not, less);
  }
  TermId equal = terms.apply(floating ? Op::FloatEqual : Op::Equal, left, right, type);
  if (currentLoop >= 0) {
    Comparison &noted = graph.comparisons.emplace_back(Comparison{
        &comparison, currentLoop, terms.unconverted(left), terms.unconverted(right), equal});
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

TermId Interpreter::arithmetic(BinaryOperatorKind kind, TermId left, QualType leftType,
                               TermId right, QualType rightType) {
  if (rightType->isPointerType() && kind == BO_Add)
    return arithmetic(kind, right, rightType, left, leftType);
  if (rightType->isPointerType()) {
    graph.pointers.insert({left, right});
    return terms.apply(Op::Divide, terms.apply(Op::Add, left, terms.negative(right)),
                       terms.constant(std::max<int64_t>(sizeOf(rightType->getPointeeType()), 1)));
  }
  if (leftType->isPointerType()) {
    TermId count = terms.convert(right, intType(rightType), {});
    return advance(left, leftType->getPointeeType(), kind == BO_Sub ? terms.negative(count) : count,
                   {});
  }
  if (kind == BO_Sub && leftType->isArithmeticType())
    return arithmetic(BO_Add, left, leftType, negative(right, rightType), rightType);
  if (kind == BO_Add && leftType->isRealFloatingType())
    return terms.apply(Op::FloatAdd, left, right, intType(leftType));
  if (leftType->isRealFloatingType() && (kind == BO_Mul || kind == BO_Div))
    graph.floatFunctions[-1 - kind] = FloatFunction::Product;
  if (!leftType->isIntegerType() || operatorFor(kind) == Op::None)
    return terms.make(Op::Other, -1 - kind, left, right);
  IntType type = intType(leftType);
  return terms.apply(operatorFor(kind), left, terms.convert(right, intType(rightType), type), type);
}

} // namespace fencelint::lower
