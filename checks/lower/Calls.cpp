// Lowers calls, constructors and destructors, by inlining them where their bodies are known.

#include "checks/lower/Interpreter.h"

#include "clang/AST/Attr.h"
#include "llvm/Support/SaveAndRestore.h"

namespace fencelint::lower {
namespace {

using namespace clang;

constexpr size_t callDepthLimit = 64;

const CXXRecordDecl *classOf(const Expr &object) {
  QualType type = object.IgnoreParenImpCasts()->getType();
  return type->isPointerType() ? type->getPointeeCXXRecordDecl() : type->getAsCXXRecordDecl();
}

bool isTrivialAssignment(const FunctionDecl &function) {
  const auto *method = dyn_cast<CXXMethodDecl>(&function);
  return method && method->isTrivial() &&
         (method->isCopyAssignmentOperator() || method->isMoveAssignmentOperator());
}

bool mayBeOverridden(const FunctionDecl &function) {
  const auto *method = dyn_cast<CXXMethodDecl>(&function);
  return method && method->isVirtual() && !method->hasAttr<FinalAttr>() &&
         !method->getParent()->isEffectivelyFinal();
}

/// Whether a function with no body in sight does more than compute a value, print or allocate.
bool mayCommunicate(const FunctionDecl &function) {
  StringRef name = function.getIdentifier() ? function.getName() : "";
  if (name.ends_with("printf") || name.starts_with("__assert") || name == "malloc" ||
      name == "free" || name.starts_with("__nv_") || name.starts_with("__builtin_assume"))
    return name.contains("atom") || name.contains("cluster");
  bool takesAddress = llvm::any_of(function.parameters(), [](const ParmVarDecl *parameter) {
    QualType target = parameter->getType()->getPointeeType();
    return !target.isNull() && !target.isConstQualified();
  });
  return takesAddress || name.contains("map") ||
         (function.getReturnType()->isVoidType() && !isa<CXXMethodDecl>(function) &&
          !function.isNoReturn() && !name.contains("sleep"));
}

} // namespace

TermId Interpreter::evaluateCall(const CallExpr &call) {
  Invocation invocation{&call, call.getDirectCallee()};
  ArrayRef<const Expr *> arguments(call.getArgs(), call.getNumArgs());
  const auto *method = dyn_cast_if_present<CXXMethodDecl>(invocation.callee);
  const Expr *object = nullptr;
  if (!invocation.callee) {
    Term pointer = terms[evaluate(call.getCallee())];
    if (pointer.op == Op::Other && !pointer.a)
      invocation.callee = functions.lookup(pointer.value);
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
    invocation.arguments.push_back(evaluate(argument));
    invocation.argumentSyntax.push_back(argument);
  }

  if (const auto *kernelCall = dyn_cast<CUDAKernelCallExpr>(&call)) {
    const CallExpr *shape = kernelCall->getConfig();
    if (shape && shape->getNumArgs() >= 2) {
      TermId grid = evaluate(shape->getArg(0));
      launch(invocation.callee, {invocation.arguments.begin(), invocation.arguments.end()}, grid,
             evaluate(shape->getArg(1)), call);
    }
    return 0;
  }
  if (!invocation.callee) {
    emit({.kind = Event::Kind::Opaque}, &call);
    return 0;
  }
  if (isTrivialAssignment(*invocation.callee)) {
    store(invocation.object, load(invocation.argument(0), arguments[0]->getType(), arguments[0]),
          {}, &call);
    return invocation.object;
  }
  return invoke(invocation);
}

TermId Interpreter::construct(const CXXConstructExpr &construction) {
  const CXXConstructorDecl *constructor = construction.getConstructor();
  Invocation invocation{&construction, constructor, 0, constructor->getParent()};
  for (const Expr *argument : construction.arguments()) {
    invocation.arguments.push_back(evaluate(argument));
    invocation.argumentSyntax.push_back(argument);
  }
  if (constructor->isCopyOrMoveConstructor() &&
      (constructor->isTrivial() || construction.isElidable()))
    return load(invocation.argument(0), construction.getArg(0)->getType(), construction.getArg(0));
  if (constructor->isTrivial())
    return 0;
  invocation.object = newObject(&construction);
  store(invocation.object, terms.unknown());
  invoke(invocation);
  return load(invocation.object, {}, &construction);
}

void Interpreter::destroy(TermId address, const CXXRecordDecl &record) {
  const CXXDestructorDecl *destructor = record.getDestructor();
  if (!destructor || destructor->isTrivial())
    return;
  if (destructor->isUserProvided())
    invoke({nullptr, destructor, address, &record});
  for (const FieldDecl *field : record.fields())
    if (const CXXRecordDecl *part = field->getType()->getAsCXXRecordDecl())
      destroy(memberOf(address, *field), *part);
  for (const CXXBaseSpecifier &base : record.bases())
    if (const CXXRecordDecl *part = base.getType()->getAsCXXRecordDecl())
      destroy(address, *part);
}

TermId Interpreter::invoke(const Invocation &call) {
  if (!state.isLive())
    return 0;
  const FunctionDecl *definition = nullptr;
  const Stmt *body = call.callee->getBody(definition);
  // Clang declares a builtin where it is first used.
  bool isUsers = body ? files.holds(definition->getLocation())
                      : !call.callee->getFirstDecl()->isImplicit() &&
                            files.holds(call.callee->getFirstDecl()->getLocation());
  if (std::optional<TermId> result = callAtomicLibrary(call))
    return *result;
  if (!isUsers)
    for (auto context : {&Interpreter::callLegacy, &Interpreter::callAtomicBuiltin,
                         &Interpreter::callCooperativeGroups, &Interpreter::callCollective,
                         &Interpreter::callRuntime, &Interpreter::callIntrinsic})
      if (std::optional<TermId> result = (this->*context)(call))
        return *result;

  if (!isUsers && !body && mayCommunicate(*call.callee))
    graph.entries.back().unmodelled = call.syntax;
  if (!isUsers && (!body || onHost))
    return callUnseen(call);
  if (!body || mayBeOverridden(*call.callee) || frames.size() >= callDepthLimit ||
      llvm::any_of(frames, [&](const Frame &outer) { return outer.function == definition; })) {
    emit({.kind = Event::Kind::Opaque}, call.syntax);
    return callUnseen(call);
  }

  int index = static_cast<int>(graph.calls.size());
  auto first = static_cast<EventId>(graph.events.size());
  graph.calls.push_back({call.syntax, definition, {first, first}, currentCall});
  llvm::SaveAndRestore entered(currentCall, index);
  inlined.insert(definition);
  TermId self = call.object;
  if (const auto *method = dyn_cast<CXXMethodDecl>(definition);
      method && method->getParent()->isLambda())
    self = capturedSelf.lookup(method->getParent());
  TermId result = runFunction(*definition, self, call.arguments);
  graph.calls[index].events.last = graph.events.size();
  return result;
}

TermId Interpreter::callUnseen(const Invocation &call) {
  if (call.callee->isNoReturn())
    state.tails.clear();
  llvm::SmallVector<TermId> inputs;
  if (call.object)
    inputs.push_back(call.object);
  for (auto [argument, syntax] : llvm::zip(call.arguments, call.argumentSyntax)) {
    bool isOwn = cellAt(argument).has_value();
    bool isRead = isOwn || (syntax->isGLValue() && syntax->getType().isConstQualified());
    inputs.push_back(isRead ? load(argument, {}, syntax) : argument);
    QualType target = syntax->isGLValue() ? syntax->getType() : syntax->getType()->getPointeeType();
    if (isOwn && !target.isNull() && !target.isConstQualified())
      store(argument, terms.unknown());
  }
  bool allocates = call.name().ends_with("alloc");
  return allocates ? terms.unknown() : combine(call.callee, inputs);
}

TermId Interpreter::runFunction(const FunctionDecl &function, TermId self,
                                ArrayRef<TermId> arguments) {
  TermId guard = state.guard;
  frames.push_back({&function, self});
  for (auto [parameter, argument] : llvm::zip(function.parameters(), arguments))
    store(newObject(parameter), argument);
  if (const auto *constructor = dyn_cast<CXXConstructorDecl>(&function)) {
    for (const CXXCtorInitializer *initialiser : constructor->inits()) {
      const FieldDecl *field = initialiser->getAnyMember();
      TermId value = evaluate(initialiser->getInit());
      store(field ? memberOf(self, *field) : self, value, {}, initialiser->getInit());
    }
  }
  run(function.getBody());

  frame().exit.arrived.merge(std::move(state), terms);
  state = std::move(frame().exit.arrived);
  state.guard = guard;
  TermId result = state.read({number(&function)}, terms);
  state.forget(number(&function));
  for (int64_t object : frame().objects)
    state.forget(object);
  frames.pop_back();
  return result;
}

} // namespace fencelint::lower
