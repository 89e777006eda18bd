// Lowers calls, constructors and destructors, by inlining them where their bodies are known.

#include "checks/lower/Interpreter.h"

#include "clang/AST/Attr.h"
#include "llvm/Support/SaveAndRestore.h"

namespace fencelint::lower {
namespace {

using namespace clang;

const CXXRecordDecl *classOf(const Expr &object) {
  QualType type = object.IgnoreParenImpCasts()->getType();
  return type->isPointerType() ? type->getPointeeCXXRecordDecl() : type->getAsCXXRecordDecl();
}

bool isTrivialAssignment(const FunctionDecl &function) {
  const auto *method = dyn_cast<CXXMethodDecl>(&function);
  return method && method->isTrivial() &&
         (method->isCopyAssignmentOperator() || method->isMoveAssignmentOperator());
}

/// A pointer to a lambda leads to a function with no body of its own.
const FunctionDecl *calledThrough(const FunctionDecl *pointee) {
  const auto *method = dyn_cast_if_present<CXXMethodDecl>(pointee);
  if (method && method->isLambdaStaticInvoker())
    return method->getParent()->isGenericLambda() ? nullptr
                                                  : method->getParent()->getLambdaCallOperator();
  return pointee;
}

bool mayBeOverridden(const FunctionDecl &function) {
  const auto *method = dyn_cast<CXXMethodDecl>(&function);
  return method && method->isVirtual() && !method->hasAttr<FinalAttr>() &&
         !method->getParent()->isEffectivelyFinal();
}

/// Whether a library's function, with no body in sight, is there for more than its value. One that
/// gives its results through a thread's own variables is not.
bool hasEffect(const FunctionDecl &function) {
  return function.getReturnType()->isVoidType() && !isa<CXXMethodDecl>(function) &&
         !function.isNoReturn() && llvm::none_of(function.parameters(), [](const ParmVarDecl *one) {
           return one->getType()->isPointerType() || one->getType()->isReferenceType();
         });
}

bool mayLeadToData(const Expr *argument) {
  return !isa<StringLiteral>(argument->IgnoreParenImpCasts()) &&
         (argument->isGLValue() || !argument->getType()->isArithmeticType());
}

bool pointsToData(const Expr &argument) {
  return argument.getType()->isPointerType() && !argument.getType()->getPointeeType()->isCharType();
}

bool mayBeWritten(const Expr &argument) {
  QualType target =
      argument.isGLValue() ? argument.getType() : argument.getType()->getPointeeType();
  return !target.isNull() && !target.isConstQualified();
}

} // namespace

TermId Interpreter::evaluateCall(const CallExpr &call) {
  // Such as `INFINITY`.
  if (llvm::APFloat number(0.0);
      call.getBuiltinCallee() && call.getNumArgs() == 0 && call.EvaluateAsFloat(number, ast))
    return terms.constant(number.bitcastToAPInt().sextOrTrunc(64).getSExtValue());
  Invocation invocation{&call, call.getDirectCallee()};
  ArrayRef<const Expr *> arguments(call.getArgs(), call.getNumArgs());
  const auto *method = dyn_cast_if_present<CXXMethodDecl>(invocation.callee);
  const Expr *object = nullptr;
  if (!invocation.callee) {
    invocation.object = evaluate(call.getCallee());
    Term pointer = terms[invocation.object];
    if (pointer.op == Op::Other && !pointer.a)
      invocation.callee = calledThrough(functions.lookup(pointer.value));
  } else if (method && isa<CXXOperatorCallExpr>(call) &&
             !method->isExplicitObjectMemberFunction()) {
    object = arguments.consume_front();
  } else if (const auto *member = dyn_cast<MemberExpr>(call.getCallee()->IgnoreParenImpCasts())) {
    object = member->getBase();
  }
  if (object) {
    invocation.object = evaluate(object);
    invocation.objectClass = classOf(*object);
  }
  for (const Expr *argument : arguments) {
    invocation.arguments.push_back(initialiser(argument));
    invocation.argumentSyntax.push_back(argument);
  }

  if (const auto *kernelCall = dyn_cast<CUDAKernelCallExpr>(&call)) {
    const CallExpr *shape = kernelCall->getConfig();
    if (!onHost) {
      if (shape)
        for (const Expr *setting : shape->arguments())
          evaluate(setting);
      emit({.kind = Event::Kind::Untracked}, &call);
    } else if (shape && shape->getNumArgs() == 4) {
      TermId grid = evaluate(shape->getArg(0));
      TermId block = evaluate(shape->getArg(1));
      launch(invocation.callee, {invocation.arguments.begin(), invocation.arguments.end()}, grid,
             block, evaluate(shape->getArg(3)), call);
    }
    return 0;
  }
  if (!invocation.callee) {
    if (!isa<CXXPseudoDestructorExpr>(call.getCallee()->IgnoreParens()))
      emit({.kind = Event::Kind::Unknown}, &call);
    clobber(invocation.arguments);
    clobber(invocation.object);
    return 0;
  }
  if (isa<CXXDestructorDecl>(invocation.callee) && !mayBeOverridden(*invocation.callee)) {
    destroy(invocation.object, *method->getParent());
    return 0;
  }
  if (isTrivialAssignment(*invocation.callee)) {
    store(invocation.object, load(invocation.argument(0), arguments[0]->getType(), arguments[0]),
          call.getType(), &call);
    return invocation.object;
  }
  return invoke(invocation);
}

TermId Interpreter::construct(const CXXConstructExpr &construction) {
  const CXXConstructorDecl *constructor = construction.getConstructor();
  Invocation invocation{&construction, constructor, 0, constructor->getParent()};
  for (const Expr *argument : construction.arguments()) {
    invocation.arguments.push_back(initialiser(argument));
    invocation.argumentSyntax.push_back(argument);
  }
  if (constructor->isCopyOrMoveConstructor() &&
      (constructor->isTrivial() || construction.isElidable()))
    return load(invocation.argument(0), construction.getArg(0)->getType(), construction.getArg(0));
  if (constructor->isTrivial())
    return 0;
  TermId destination = destinations.lookup(&construction);
  invocation.object = destination ? destination : newObject(&construction, 0);
  if (construction.requiresZeroInitialization())
    store(invocation.object, terms.constant(0), construction.getType(), &construction);
  invoke(invocation);
  return !destination && cellAt(invocation.object) ? moveOut(invocation.object, construction) : 0;
}

// Its arguments are those of the constructor that inherits it, and are not written again.
TermId Interpreter::constructInherited(const CXXInheritedCtorInitExpr &inherited) {
  const CXXConstructorDecl *constructor = inherited.getConstructor();
  Invocation invocation{&inherited, constructor, newObject(&inherited, 0),
                        constructor->getParent()};
  for (const ParmVarDecl *parameter : frame().function->parameters())
    invocation.arguments.push_back(state.read({number(parameter)}, terms));
  invoke(invocation);
  return load(invocation.object, {}, &inherited);
}

TermId Interpreter::invoke(const Invocation &call) {
  if (!state.isLive())
    return 0;
  const Callee &callee = callees.of(*call.callee, call.objectClass);
  if (callee.atomic)
    return callAtomic(call, *callee.atomic);
  if (std::optional<TermId> result = callee.effect ? callWithEffect(call, callee) : std::nullopt)
    return *result;

  const FunctionDecl *definition = callee.definition;
  if (!callee.isUsers && (!definition || onHost)) {
    bool touchesMemory =
        llvm::any_of(llvm::zip(call.arguments, call.argumentSyntax), [&](auto one) {
          return (mayBeWritten(*std::get<1>(one)) || pointsToData(*std::get<1>(one))) &&
                 !cellAt(std::get<0>(one));
        });
    if (!onHost && (touchesMemory || hasEffect(*call.callee)))
      emit({.kind = Event::Kind::Untracked}, call.syntax);
    if (onHost && (call.object || llvm::any_of(call.argumentSyntax, mayLeadToData)))
      emit({.kind = Event::Kind::HostCall}, call.syntax);
    return callUnseen(call);
  }
  // An object that goes out of scope is of its declared class.
  bool isVirtual = call.syntax && mayBeOverridden(*call.callee);
  if (!definition || isVirtual ||
      llvm::any_of(frames, [&](const Frame &outer) { return outer.function == definition; })) {
    emit({.kind = Event::Kind::Unknown}, call.syntax);
    return callUnseen(call);
  }

  int index = static_cast<int>(graph.calls.size());
  auto first = static_cast<EventId>(graph.events.size());
  graph.calls.push_back(
      {call.syntax, definition, graph.events.back().entry, {first, first}, currentCall});
  llvm::SaveAndRestore entered(currentCall, index);
  inlined.insert(definition);
  TermId result = runFunction(*definition, call.object, call.arguments);
  graph.calls[index].events.last = graph.events.size();
  return result;
}

TermId Interpreter::callUnseen(const Invocation &call) {
  if (call.callee->isNoReturn())
    state.tails.clear();
  llvm::SmallVector<TermId> inputs;
  llvm::SmallVector<TermId> reached;
  // A pointer that is returned may point into an argument: a writable one, if both are.
  QualType pointee = call.callee->getReturnType()->getPointeeType();
  bool prefersWritable =
      !pointee.isNull() && !pointee.isConstQualified() &&
      llvm::any_of(call.argumentSyntax, [](const Expr *one) { return mayBeWritten(*one); });
  if (call.object)
    inputs.push_back(call.callee->getReturnType()->isArithmeticType() && cellAt(call.object)
                         ? load(call.object, {}, call.syntax)
                         : call.object);
  for (auto [argument, syntax] : llvm::zip(call.arguments, call.argumentSyntax)) {
    bool isOwn = cellAt(argument).has_value();
    bool isRead = isOwn || (syntax->isGLValue() && syntax->getType().isConstQualified());
    inputs.push_back(
        isRead ? load(argument, isOwn ? QualType() : syntax->getType().getUnqualifiedType(), syntax)
               : argument);
    if (!isOwn && !onHost && call.callee->getReturnType()->isPointerType() &&
        syntax->getType()->isPointerType() && (mayBeWritten(*syntax) || !prefersWritable))
      graph.pointers.insert(inputs.back());
    // A copy or a constant may still hold a pointer.
    reached.push_back(mayBeWritten(*syntax) ? argument : inputs.back());
  }
  if (const auto *method = dyn_cast<CXXMethodDecl>(call.callee); method && call.object && !onHost)
    reached.push_back(method->isConst() && cellAt(call.object) ? load(call.object, {}, call.syntax)
                                                               : call.object);
  clobber(reached);
  return combine(call.callee, inputs);
}

void Interpreter::initialiseMembers(const CXXConstructorDecl &constructor, TermId self) {
  for (const CXXCtorInitializer *part : constructor.inits()) {
    const Expr *syntax = part->getInit();
    const FieldDecl *field = part->getAnyMember();
    TermId address = field ? self : baseOf(self, *constructor.getParent(), syntax->getType());
    if (const IndirectFieldDecl *nested = part->getIndirectMember())
      for (const NamedDecl *outer : nested->chain().drop_back())
        address = memberOf(address, cast<FieldDecl>(*outer));
    initialise(field ? memberOf(address, *field) : address, syntax,
               field ? field->getType() : syntax->getType(), syntax);
  }
}

TermId Interpreter::runFunction(const FunctionDecl &function, TermId self,
                                ArrayRef<TermId> arguments) {
  TermId guard = state.guard;
  unsigned endsBefore = threadEnds;
  frames.push_back({&function, self});
  enterLambda();
  for (auto [parameter, argument] : llvm::zip(function.parameters(), arguments)) {
    TermId object = newObject(parameter, argument);
    // The host destroys a kernel's arguments.
    if (!function.hasAttr<CUDAGlobalAttr>())
      destroyWithScope(object, parameter->getType());
  }
  if (const auto *constructor = dyn_cast<CXXConstructorDecl>(&function))
    initialiseMembers(*constructor, self);
  run(function.getBody());
  runCleanups(0);
  // A jump that has not arrived led into a loop, which is not followed.
  if (llvm::any_of(llvm::make_second_range(frame().labels),
                   [](const Target &target) { return target.arrived.isLive(); }))
    stepsLeft = 0;

  frame().exit.arrived.merge(std::move(state), terms);
  state = std::move(frame().exit.arrived);
  if (threadEnds == endsBefore)
    state.guard = guard;
  TermId result = state.read({number(&function)}, terms);
  state.forget(number(&function));
  for (int64_t object : frame().objects)
    state.forget(object);
  frames.pop_back();
  return result;
}

} // namespace fencelint::lower
