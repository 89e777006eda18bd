// Starts objects, and runs destructors: of variables at the end of their scope, and of temporaries.

#include "checks/ir/Dependence.h"
#include "checks/lower/Interpreter.h"

namespace fencelint::lower {
namespace {

using namespace clang;

const CXXRecordDecl *classToDestroy(QualType type) {
  const CXXRecordDecl *record = type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  return record && record->hasDefinition() && !record->hasTrivialDestructor() ? record : nullptr;
}

/// Collects the expressions that make the very object that `expression` gives.
void addSources(const Expr *expression, llvm::DenseSet<const Expr *> &sources) {
  expression = expression->IgnoreParens();
  if (const auto *choice = dyn_cast<ConditionalOperator>(expression)) {
    addSources(choice->getTrueExpr(), sources);
    addSources(choice->getFalseExpr(), sources);
  } else if (const auto *comma = dyn_cast<BinaryOperator>(expression);
             comma && comma->isCommaOp()) {
    addSources(comma->getRHS(), sources);
  } else if (const auto *copy = dyn_cast<CXXConstructExpr>(expression);
             copy && copy->isElidable()) {
    addSources(copy->getArg(0), sources);
  } else if (const auto *argument = dyn_cast<CXXDefaultArgExpr>(expression)) {
    addSources(argument->getExpr(), sources);
  } else if (const auto *member = dyn_cast<CXXDefaultInitExpr>(expression)) {
    addSources(member->getExpr(), sources);
  } else if (isa<FullExpr, CastExpr, CXXBindTemporaryExpr, MaterializeTemporaryExpr>(expression)) {
    sources.insert(expression);
    addSources(cast<Expr>(*expression->child_begin()), sources);
  }
}

/// The call of a constructor that gives an expression's object, if there is just one.
const CXXConstructExpr *constructionIn(const Expr *expression) {
  while (expression && expression->isPRValue() && expression->getType()->isRecordType()) {
    expression = expression->IgnoreParens();
    if (const auto *construction = dyn_cast<CXXConstructExpr>(expression)) {
      if (!construction->isElidable())
        return construction;
      expression = construction->getArg(0)->IgnoreImplicit();
    } else if (const auto *member = dyn_cast<CXXDefaultInitExpr>(expression)) {
      expression = member->getExpr();
    } else if (isa<FullExpr, CastExpr, CXXBindTemporaryExpr>(expression)) {
      expression = cast<Expr>(*expression->child_begin());
    } else {
      break;
    }
  }
  return nullptr;
}

} // namespace

TermId Interpreter::initialiser(const Expr *expression) {
  if (expression && expression->isPRValue() && classToDestroy(expression->getType()))
    addSources(expression, initialisers);
  return evaluate(expression);
}

void Interpreter::initialise(TermId address, const Expr *expression, QualType type,
                             const Stmt *syntax) {
  const CXXConstructExpr *construction = constructionIn(expression);
  const CXXConstructorDecl *constructor = construction ? construction->getConstructor() : nullptr;
  // What a library's constructor does is not followed, so its object is stored whole.
  bool isInPlace = constructor && !constructor->isTrivial() && constructor->isDefined() &&
                   callees.of(*constructor, constructor->getParent()).isUsers &&
                   destinations.try_emplace(construction, address).second;
  TermId value = initialiser(expression);
  if (isInPlace)
    destinations.erase(construction);
  else
    store(address, value, type, syntax);
}

TermId Interpreter::evaluateTemporary(const Expr &temporary, const Expr &value) {
  const auto *stored = dyn_cast<MaterializeTemporaryExpr>(&temporary);
  TermId object = newObject(&temporary, 0);
  initialise(object, &value);
  const CXXRecordDecl *record = classToDestroy(temporary.getType());
  if (record && !initialisers.contains(&temporary))
    (stored && stored->getStorageDuration() != SD_FullExpression ? frame().cleanups
                                                                 : frame().temporaries)
        .push_back({object, record, state.guard});
  return stored ? object : moveOut(object, temporary);
}

// The object is really made where it ends up, which a pointer into itself would not show.
TermId Interpreter::moveOut(TermId object, const Expr &syntax) {
  TermId value = load(object, {}, &syntax);
  return terms.mentionsLocal(value) && mentions(graph, value, object) ? terms.unknown() : value;
}

TermId Interpreter::evaluateFull(const ExprWithCleanups &full) {
  size_t outer = frame().temporaries.size();
  TermId result = evaluate(full.getSubExpr());
  while (frame().temporaries.size() > outer) {
    auto [object, record, guard] = frame().temporaries.back();
    frame().temporaries.pop_back();
    // One in an arm of `&&` or `?:` exists only if that arm ran.
    ThreadState without =
        branch(terms.conditionsBeyond(guard, terms.commonGuard(guard, state.guard)));
    destroy(object, *record);
    state.merge(std::move(without), terms);
  }
  return result;
}

void Interpreter::destroyWithScope(TermId object, QualType type) {
  const CXXRecordDecl *record = classToDestroy(type);
  if (!record)
    return;
  if (!type->isArrayType())
    return frame().cleanups.push_back({object, record});
  int64_t step = sizeOf(ast.getBaseElementType(type));
  for (int64_t offset = 0; offset < sizeOf(type) && spend(1); offset += step)
    frame().cleanups.push_back({terms.apply(Op::Offset, object, terms.constant(offset)), record});
}

void Interpreter::destroy(TermId address, QualType type) {
  inScope([&] { destroyWithScope(address, type); });
}

void Interpreter::destroy(TermId address, const CXXRecordDecl &record) {
  const CXXDestructorDecl *destructor = record.getDestructor();
  if (!destructor || destructor->isTrivial())
    return;
  if (destructor->isUserProvided())
    invoke({nullptr, destructor, address, &record});
  llvm::SmallVector<const FieldDecl *> members(record.fields());
  for (const FieldDecl *field : llvm::reverse(members))
    if (!record.isUnion())
      destroy(memberOf(address, *field), field->getType());
  for (const CXXBaseSpecifier &base : llvm::reverse(record.bases()))
    if (const CXXRecordDecl *part = classToDestroy(base.getType()))
      destroy(baseOf(address, record, base.getType()), *part);
}

void Interpreter::runCleanups(size_t keep) {
  for (size_t index = frame().cleanups.size(); index > keep && state.isLive(); --index) {
    Cleanup cleanup = frame().cleanups[index - 1];
    if (cleanup.record)
      destroy(cleanup.object, *cleanup.record);
    else
      emit({.kind = Event::Kind::Unknown}, frame().function->getBody());
  }
}

void Interpreter::inScope(llvm::function_ref<void()> body) {
  size_t outer = frame().cleanups.size();
  body();
  runCleanups(outer);
  frame().cleanups.resize(outer);
}

TermId Interpreter::callAllocator(const FunctionDecl *function, const Expr &syntax,
                                  ArrayRef<TermId> arguments) {
  if (!function || function->isImplicit() || !callees.of(*function, nullptr).isUsers)
    return 0;
  Invocation call{&syntax, function};
  llvm::append_range(call.arguments, arguments);
  while (call.arguments.size() < function->getNumParams())
    call.arguments.push_back(terms.unknown());
  return invoke(call);
}

TermId Interpreter::evaluateNew(const CXXNewExpr &made) {
  evaluate(made.getArraySize().value_or(nullptr));
  llvm::SmallVector<TermId> arguments(made.getNumImplicitArgs(), terms.unknown());
  for (const Expr *argument : made.placement_arguments())
    arguments.push_back(evaluate(argument));
  TermId address = callAllocator(made.getOperatorNew(), made, arguments);
  if (!address)
    address = made.getNumPlacementArgs() == 1 && made.getPlacementArg(0)->getType()->isPointerType()
                  ? arguments.back()
                  : terms.unknown();
  if (made.getInitializer())
    initialise(address, made.getInitializer(), made.getAllocatedType(), &made);
  return address;
}

void Interpreter::evaluateDelete(const CXXDeleteExpr &freed) {
  TermId address = evaluate(freed.getArgument());
  const CXXRecordDecl *record = classToDestroy(freed.getDestroyedType());
  // Neither the object's own class nor an array's length is known.
  if (record && !onHost && (freed.isArrayForm() || record->getDestructor()->isVirtual()))
    emit({.kind = Event::Kind::Unknown}, &freed);
  // What `new` returned is an unknown value, and is taken not to be null.
  ThreadState ifNull =
      branch(terms[address].op == Op::Unknown ? terms.constant(1)
                                              : truth(address, freed.getArgument()->getType()));
  destroy(address, freed.getDestroyedType());
  callAllocator(freed.getOperatorDelete(), freed, address);
  state.merge(std::move(ifNull), terms);
}

} // namespace fencelint::lower
