// Lowers the functions that `edit/AtomicFunction.h` recognises to their events.

#include "checks/lower/Interpreter.h"

#include "clang/AST/DeclTemplate.h"
#include "llvm/ADT/StringSwitch.h"

namespace fencelint::lower {
namespace {

using namespace clang;
using Family = edit::AtomicFunction::Family;
using Form = edit::AtomicFunction::Form;

void addOrder(Event &event, std::optional<int64_t> order) {
  event.acquires |= order != __ATOMIC_RELAXED && order != __ATOMIC_RELEASE;
  event.releases |= !order || order >= __ATOMIC_RELEASE;
  event.isOrderGuessed |= !order;
  event.isSequential |= !order || order == __ATOMIC_SEQ_CST;
}

int64_t orderOfType(StringRef name) {
  return llvm::StringSwitch<int64_t>(name)
      .Case("relaxed_order", __ATOMIC_RELAXED)
      .Case("acquire_order", __ATOMIC_ACQUIRE)
      .Case("release_order", __ATOMIC_RELEASE)
      .Case("acq_rel_order", __ATOMIC_ACQ_REL)
      .Default(__ATOMIC_SEQ_CST);
}

RmwKind rmwKindOf(StringRef operation) {
  return llvm::StringSwitch<RmwKind>(operation)
      .Case("fetch_add", RmwKind::Add)
      .Case("fetch_sub", RmwKind::Subtract)
      .Cases({"fetch_inc", "fetch_dec"}, RmwKind::Wrap)
      .Case("fetch_min", RmwKind::Min)
      .Case("fetch_max", RmwKind::Max)
      .Case("fetch_and", RmwKind::And)
      .Case("fetch_or", RmwKind::Or)
      .Case("fetch_xor", RmwKind::Xor)
      .Cases({"fetch_nand", "fetch_update"}, RmwKind::OtherBits)
      .Case("exchange", RmwKind::Exchange)
      .StartsWith("compare_", RmwKind::CompareAndSwap)
      .Default(RmwKind::None);
}

/// What calling a lambda or a function object runs, if there is one candidate.
const FunctionDecl *callOperatorOf(QualType type) {
  const CXXRecordDecl *record = type->getAsCXXRecordDecl();
  if (!record)
    return nullptr;
  DeclContextLookupResult found =
      record->lookup(record->getASTContext().DeclarationNames.getCXXOperatorName(OO_Call));
  if (!found.isSingleResult())
    return nullptr;
  if (const auto *generic = dyn_cast<FunctionTemplateDecl>(found.front()))
    return llvm::hasSingleElement(generic->specializations()) ? *generic->spec_begin() : nullptr;
  return dyn_cast<FunctionDecl>(found.front());
}

} // namespace

Event Interpreter::orderAndScopeOf(const Invocation &call, const edit::AtomicFunction &function) {
  Event event{.scope = function.scope.value_or(ThreadScope::System)};
  if (function.legacy ? function.isFence() : !call.callee->getIdentifier())
    addOrder(event, __ATOMIC_SEQ_CST);
  if (function.family == Family::Builtin) {
    using enum ThreadScope;
    constexpr ThreadScope scopes[] = {Block, Block, Cluster, Device, System};
    int64_t scope = terms.constantOf(call.arguments.back()).value_or(4);
    event.scope = scopes[std::clamp<int64_t>(scope, 0, 4)];
    size_t orders = function.operation == "compare_exchange" ? 2 : 1;
    for (TermId order : ArrayRef(call.arguments).drop_back().take_back(orders))
      addOrder(event, terms.constantOf(order));
    return event;
  }
  bool isScoped = function.family == Family::Scoped;
  for (auto [argument, syntax] : llvm::zip(call.arguments, call.argumentSyntax)) {
    const EnumDecl *enumeration = syntax->getType()->getAsEnumDecl();
    StringRef type = enumeration ? enumeration->getName() : "";
    event.isOrderGuessed |= type == "thread_scope" && !terms.constantOf(argument);
    if (isScoped ? edit::isInScoped(enumeration) && type.ends_with("_order")
                 : type == "memory_order")
      addOrder(event, isScoped ? orderOfType(type) : terms.constantOf(argument));
    else if (std::optional<ThreadScope> scope = edit::scopeOfType(syntax->getType()))
      event.scope = *scope;
    else if (type == "thread_scope")
      event.scope = edit::scopeOfEnumerator(syntax->getType(), terms.constantOf(argument));
  }
  // The CPU has no narrower scope.
  if (isScoped && onHost)
    event.scope = ThreadScope::System;
  return event;
}

// A reference is modelled as the address that it holds.
TermId Interpreter::constructAtomic(const Invocation &call) {
  if (const auto *constructor = dyn_cast<CXXConstructorDecl>(call.callee))
    store(call.object, constructor->isCopyOrMoveConstructor()
                           ? load(call.argument(0), {}, call.syntax)
                           : call.argument(0));
  return call.argument(0);
}

TermId Interpreter::callAtomic(const Invocation &call, const edit::AtomicFunction &function) {
  StringRef name = function.operation;
  if (name == "construct")
    return constructAtomic(call);
  Event event = orderAndScopeOf(call, function);
  if (function.isFence()) {
    event.kind = Event::Kind::Fence;
    emit(std::move(event), call.syntax);
    return 0;
  }

  size_t first = function.form == Form::FirstArgument ? 1 : 0;
  if (call.arguments.size() < first)
    return 0;
  QualType type =
      first == 0 ? function.type : call.argumentSyntax[0]->IgnoreUnlessSpelledInSource()->getType();
  if (first == 1)
    type = QualType(type->getPointeeOrArrayElementType(), 0);
  event.size = sizeOf(type);
  event.address = first == 1                      ? call.argument(0)
                  : function.form == Form::Object ? call.object
                                                  : load(call.object, ast.VoidPtrTy, call.syntax);
  llvm::SmallVector<TermId> operands(llvm::drop_begin(call.arguments, first));
  OverloadedOperatorKind symbol = call.callee->getOverloadedOperator();
  if (name == "test_and_set" || name == "clear" || symbol == OO_PlusPlus || symbol == OO_MinusMinus)
    operands = {terms.constant(name == "clear" ? 0 : 1)};
  name = name == "test_and_set" ? "exchange" : name == "clear" ? "store" : name;

  if (name == "fetch_update")
    return atomicUpdate(std::move(event), call, first);
  if (name == "wait" && !operands.empty()) {
    runLoop(call.syntax, [&] {
      leaveLoopUnless(terms.apply(Op::Equal, atomicOperation("load", event, {}, call.syntax),
                                  operands[0], event.valueType()));
    });
    return 0;
  }
  if (name != "load" && name != "store" && rmwKindOf(name) == RmwKind::None)
    return 0;
  size_t value = name == "compare_exchange" ? 1 : 0;
  if (function.takesValuesByAddress && name != "load" && value < operands.size())
    operands[value] = load(operands[value], type.getUnqualifiedType(), call.syntax);
  TermId old = atomicOperation(name, std::move(event), operands, call.syntax);
  if (function.takesValuesByAddress && (name == "load" || name == "exchange"))
    store(call.argument(name == "load" ? 1 : 2), old, type.getUnqualifiedType(), call.syntax);
  return old;
}

TermId Interpreter::atomicOperation(StringRef name, Event event, ArrayRef<TermId> operands,
                                    const Expr *syntax) {
  auto operand = [&](size_t index) {
    return index < operands.size() ? operands[index] : terms.unknown();
  };
  event.mode = AccessMode::Atomic;
  event.rmw = rmwKindOf(name);
  event.reads = name != "store";
  event.writes = name != "load";
  event.value = event.writes ? operand(0) : 0;
  event.isIdleUpdate =
      (name == "fetch_or" || name == "fetch_xor") && terms.constantOf(event.value) == 0;
  if (event.rmw != RmwKind::CompareAndSwap)
    return emitAccess(std::move(event), syntax);

  bool updatesExpected = name.starts_with("compare_exchange");
  TermId expected = event.expected = updatesExpected ? load(operand(0), {}, syntax) : operand(0);
  event.value = operand(1);
  IntType type = event.valueType();
  TermId old = emitAccess(std::move(event), syntax);
  if (!updatesExpected)
    return old;
  store(operand(0), old, {}, syntax);
  return terms.apply(Op::Equal, old, expected, type);
}

/// Runs the function on a stand-in for the old value, to see whether it is an add or an exchange.
TermId Interpreter::atomicUpdate(Event event, const Invocation &call, size_t operand) {
  if (operand >= call.arguments.size())
    return terms.unknown();
  const Expr *function = call.argumentSyntax[operand];
  const FunctionDecl *callee = callOperatorOf(function->getType());
  TermId old = terms.unknown();
  TermId result = 0;
  if (callee && callee->getNumParams() == 1) {
    TermId object = call.argument(operand);
    bool byReference = callee->getParamDecl(0)->getType()->isReferenceType();
    result = invoke({call.syntax,
                     callee,
                     function->isGLValue() ? object : newObject(function, object),
                     function->getType()->getAsCXXRecordDecl(),
                     {byReference ? newObject(call.syntax, old) : old}});
  }

  Term sum = terms[terms.unconverted(result)];
  if (terms.unconverted(sum.b) == old)
    std::swap(sum.a, sum.b);
  if ((sum.op == Op::Add || sum.op == Op::FloatAdd) && terms.unconverted(sum.a) == old)
    return atomicOperation("fetch_add", std::move(event), sum.b, call.syntax);
  if (result == old)
    return atomicOperation("load", std::move(event), {}, call.syntax);
  // A term that is older than the stand-in cannot depend on it.
  if (result && (result < old || sum.op == Op::Constant))
    return atomicOperation("exchange", std::move(event), result, call.syntax);
  return atomicOperation("fetch_update", std::move(event), {}, call.syntax);
}

/// GCC's builtins, which the host uses.
TermId Interpreter::evaluateAtomic(const AtomicExpr &atomic) {
  Event event{.size = static_cast<unsigned>(sizeOf(atomic.getValueType())),
              .address = evaluate(atomic.getPtr())};
  addOrder(event, __ATOMIC_SEQ_CST);
  StringRef name = atomic.getOpAsString();
  for (const char *operation : {"add", "sub"})
    if (name.contains(operation))
      return atomicOperation(std::string("fetch_") + operation, std::move(event),
                             evaluate(atomic.getVal1()), &atomic);
  return atomicOperation(name.contains("load")    ? "load"
                         : name.contains("store") ? "store"
                                                  : "fetch_update",
                         std::move(event), {}, &atomic);
}

} // namespace fencelint::lower
