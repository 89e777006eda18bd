// Lowers every spelling of an atomic or a fence to its event.

#include "checks/cuda/InlinePtx.h"
#include "checks/cuda/Operations.h"
#include "checks/lower/Interpreter.h"
#include "checks/source/Declarations.h"

#include "clang/AST/DeclTemplate.h"
#include "llvm/ADT/StringSwitch.h"

namespace fencelint::lower {
namespace {

using namespace clang;

/// Reads a scope from the name of a constant or of its type.
ThreadScope scopeNamed(StringRef name) {
  if (name.contains("device"))
    return ThreadScope::Device;
  if (name.contains("cluster"))
    return ThreadScope::Cluster;
  return name.contains("block") || name.ends_with("_thread") ? ThreadScope::Block
                                                             : ThreadScope::System;
}

StringRef enumName(QualType type) {
  const EnumDecl *enumeration = type->getAsEnumDecl();
  return enumeration ? enumeration->getName() : "";
}

ThreadScope scopeOfEnumerator(QualType type, std::optional<int64_t> value) {
  if (const EnumDecl *enumeration = type->getAsEnumDecl())
    for (const EnumConstantDecl *constant : enumeration->enumerators())
      if (value && constant->getInitVal() == *value)
        return scopeNamed(constant->getName());
  return ThreadScope::System;
}

/// The scope in the template arguments of an `atomic` or an `atomic_ref`.
ThreadScope scopeOfClass(const CXXRecordDecl &record) {
  const auto *instance = dyn_cast<ClassTemplateSpecializationDecl>(&record);
  if (!instance || instance->getTemplateArgs().size() < 2)
    return ThreadScope::System;
  const TemplateArgument &scope = instance->getTemplateArgs()[1];
  if (scope.getKind() == TemplateArgument::Type)
    return scopeNamed(enumName(scope.getAsType()));
  return scope.getKind() == TemplateArgument::Integral
             ? scopeOfEnumerator(scope.getIntegralType(), scope.getAsIntegral().getExtValue())
             : ThreadScope::System;
}

/// An order that is not a constant is taken at its strongest.
void addOrder(Event &event, std::optional<int64_t> order) {
  event.acquires |= order != __ATOMIC_RELAXED && order != __ATOMIC_RELEASE;
  event.releases |= !order || order >= __ATOMIC_RELEASE;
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

StringRef operationOfOperator(const FunctionDecl &function) {
  if (isa<CXXConversionDecl>(function))
    return "load";
  switch (function.getOverloadedOperator()) {
  case OO_Equal:
    return "store";
  case OO_PlusPlus:
  case OO_PlusEqual:
    return "fetch_add";
  case OO_MinusMinus:
  case OO_MinusEqual:
    return "fetch_sub";
  default:
    return "fetch_xor";
  }
}

RmwKind rmwKindOf(StringRef operation) {
  return llvm::StringSwitch<RmwKind>(operation)
      .Case("fetch_add", RmwKind::Add)
      .Case("fetch_sub", RmwKind::Subtract)
      .Cases({"fetch_inc", "fetch_dec"}, RmwKind::Wrap)
      .Cases({"fetch_min", "fetch_max"}, RmwKind::Extremum)
      .Cases({"fetch_and", "fetch_or", "fetch_xor", "fetch_update"}, RmwKind::Bits)
      .Case("exchange", RmwKind::Exchange)
      .StartsWith("compare_", RmwKind::CompareAndSwap)
      .Default(RmwKind::None);
}

/// The member of `atomic_ref` that one of the library's functions stands for.
std::string memberFor(StringRef function) {
  function.consume_front("atomic_");
  if (function == "cas")
    return "compare_and_swap";
  return llvm::is_contained({"load", "store", "exchange"}, function) ? function.str()
                                                                     : "fetch_" + function.str();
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

TermId Interpreter::atomicOperation(StringRef name, Event event, const Invocation &call,
                                    size_t operand) {
  event.mode = AccessMode::Atomic;
  event.rmw = rmwKindOf(name);
  event.reads = name != "store";
  event.writes = name == "store" || event.rmw != RmwKind::None;
  event.value = call.argument(operand) ? call.argument(operand) : terms.constant(1);
  if (call.syntax && call.syntax->getType()->isBooleanType() && name == "exchange")
    event.value = terms.truth(event.value);
  bool updatesExpected = name.starts_with("compare_exchange");
  TermId expected = event.value;
  if (event.rmw == RmwKind::CompareAndSwap) {
    event.expected = expected = updatesExpected ? load(event.value, {}, call.syntax) : event.value;
    event.value = call.argument(operand + 1);
  }
  // Adding zero, or swapping a value for itself, is a load.
  bool zeroIsNeutral =
      llvm::is_contained({"fetch_add", "fetch_sub", "fetch_or", "fetch_xor"}, name);
  if ((zeroIsNeutral && terms.constantOf(event.value) == 0) || event.value == event.expected) {
    event.isIdleUpdate = true;
    event.writes = false;
    event.rmw = RmwKind::None;
  }
  TermId old = emitAccess(std::move(event), call.syntax);
  if (!updatesExpected)
    return old;
  store(call.argument(operand), old, {}, call.syntax);
  return terms.apply(Op::Equal, old, expected);
}

std::optional<TermId> Interpreter::callLegacy(const Invocation &call) {
  const cuda::Operation *operation = cuda::findOperation(call.name());
  if (!operation || call.arguments.size() != operation->arguments)
    return std::nullopt;
  Event event{.scope = operation->scope, .address = call.argument(0)};
  if (!operation->isFence())
    return atomicOperation(operation->replacement, std::move(event), call, 1);
  event.kind = Event::Kind::Fence;
  event.acquires = event.releases = event.isSequential = true;
  emit(std::move(event), call.syntax);
  return 0;
}

std::optional<TermId> Interpreter::callAtomicLibrary(const Invocation &call) {
  const NamedDecl *owner = call.objectClass;
  owner = owner ? owner : call.callee;
  bool isScoped = source::isInNamespace(*owner, "scoped");
  if (!owner->getIdentifier() ||
      !(isScoped || source::isInNamespace(*owner, "cuda") || source::isInNamespace(*owner, "std")))
    return std::nullopt;
  StringRef ownerName = owner->getName();
  // A reference is modelled as the address that it holds.
  if (ownerName == "make_atomic_ref")
    return call.argument(0);
  if (ownerName.contains("barrier") || ownerName.contains("semaphore") || ownerName == "latch" ||
      ownerName == "pipeline" || ownerName == "atomic_flag") {
    emit({.kind = Event::Kind::Opaque}, call.syntax);
    return 0;
  }
  bool isFunction = isScoped && !call.objectClass && ownerName.starts_with("atomic_");
  if (!isFunction && ownerName != "atomic" && ownerName != "atomic_ref" &&
      ownerName != "atomic_thread_fence")
    return std::nullopt;

  Event event{.scope = call.objectClass ? scopeOfClass(*call.objectClass) : ThreadScope::System};
  for (auto [argument, syntax] : llvm::zip(call.arguments, call.argumentSyntax)) {
    StringRef type = enumName(syntax->getType());
    if (type.ends_with("_order"))
      addOrder(event, isScoped ? orderOfType(type) : terms.constantOf(argument));
    else if (type.ends_with("_scope"))
      event.scope = isScoped ? scopeNamed(type)
                             : scopeOfEnumerator(syntax->getType(), terms.constantOf(argument));
  }
  // The CPU has no narrower scope.
  if (isScoped && onHost)
    event.scope = ThreadScope::System;
  return call.objectClass ? callAtomicMember(call, std::move(event))
                          : callAtomicFunction(call, std::move(event));
}

TermId Interpreter::callAtomicFunction(const Invocation &call, Event event) {
  if (call.name() == "atomic_thread_fence") {
    event.kind = Event::Kind::Fence;
    emit(std::move(event), call.syntax);
    return 0;
  }
  event.address = call.argument(0);
  if (call.name() == "atomic_update")
    return atomicUpdate(std::move(event), call, 1);
  return atomicOperation(memberFor(call.name()), std::move(event), call, 1);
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
    auto inMemory = [&](const void *identity, TermId value) {
      TermId address = newObject(identity);
      store(address, value);
      return address;
    };
    TermId object = call.argument(operand);
    bool byReference = callee->getParamDecl(0)->getType()->isReferenceType();
    result = invoke({call.syntax,
                     callee,
                     function->isGLValue() ? object : inMemory(function, object),
                     function->getType()->getAsCXXRecordDecl(),
                     {byReference ? inMemory(call.syntax, old) : old}});
  }

  Term sum = terms[result];
  StringRef name = "fetch_update";
  Invocation operands = call;
  operands.arguments[operand] = terms.unknown();
  if (sum.op == Op::Add && (sum.a == old || sum.b == old)) {
    name = "fetch_add";
    operands.arguments[operand] = sum.a == old ? sum.b : sum.a;
  } else if (result == old) {
    name = "load";
  } else if (result && (result < old || sum.op == Op::Constant)) {
    // A term that is older than the stand-in cannot depend on it.
    name = "exchange";
    operands.arguments[operand] = result;
  }
  return atomicOperation(name, std::move(event), operands, operand);
}

TermId Interpreter::callAtomicMember(const Invocation &call, Event event) {
  if (isa<CXXConstructorDecl>(call.callee)) {
    bool copies = cast<CXXConstructorDecl>(call.callee)->isCopyOrMoveConstructor();
    store(call.object, copies ? load(call.argument(0), {}, call.syntax) : call.argument(0));
    return 0;
  }

  event.address =
      call.objectClass->getName() == "atomic" ? call.object : load(call.object, {}, call.syntax);
  StringRef name = call.name();
  if (name.empty() && !isa<CXXDestructorDecl>(call.callee)) {
    name = operationOfOperator(*call.callee);
    addOrder(event, __ATOMIC_SEQ_CST);
  }
  if (name == "fetch_update")
    return atomicUpdate(std::move(event), call, 0);
  if (name == "wait") {
    runLoop(call.syntax, [&] {
      leaveLoopUnless(
          terms.apply(Op::Equal, atomicOperation("load", event, call, 0), call.argument(0)));
    });
    return 0;
  }
  if (name != "load" && name != "store" && rmwKindOf(name) == RmwKind::None)
    return 0;
  Invocation operands = call;
  if (call.callee->getOverloadedOperator() == OO_PlusPlus ||
      call.callee->getOverloadedOperator() == OO_MinusMinus)
    operands.arguments.clear();
  return atomicOperation(name, std::move(event), operands, 0);
}

/// nvcc's `__nv_atomic_*` take their order and scope last.
std::optional<TermId> Interpreter::callAtomicBuiltin(const Invocation &call) {
  StringRef name = call.name();
  if (!name.consume_front("__nv_atomic_") || call.arguments.size() < 2)
    return std::nullopt;
  constexpr ThreadScope scopes[] = {ThreadScope::Block, ThreadScope::Block, ThreadScope::Cluster,
                                    ThreadScope::Device, ThreadScope::System};
  int64_t scope = terms.constantOf(call.arguments.back()).value_or(4);
  Event event{.scope = scopes[std::clamp<int64_t>(scope, 0, 4)], .address = call.argument(0)};
  addOrder(event, terms.constantOf(call.arguments.end()[-2]));
  bool byValue = name.consume_back("_n") || name.starts_with("fetch_");
  if (name == "compare_exchange" && call.arguments.size() >= 3)
    addOrder(event, terms.constantOf(call.arguments.end()[-3]));
  if (byValue)
    return atomicOperation(name, std::move(event), call, 1);
  event.kind = name == "thread_fence" ? Event::Kind::Fence : Event::Kind::Opaque;
  emit(std::move(event), call.syntax);
  return callUnseen(call);
}

void Interpreter::runAssembly(const GCCAsmStmt &assembly) {
  llvm::SmallVector<TermId> outputs;
  llvm::SmallVector<TermId> operands;
  for (const Expr *output : assembly.outputs()) {
    outputs.push_back(evaluate(output));
    operands.push_back(cellAt(outputs.back()) ? load(outputs.back(), {}, output) : terms.unknown());
  }
  for (const Expr *input : assembly.inputs())
    operands.push_back(evaluate(input));
  ArrayRef<TermId> inputs = ArrayRef(operands).drop_front(outputs.size());
  llvm::SmallVector<TermId> results(outputs.size(), combine(&assembly, inputs));

  auto operand = [&](std::optional<unsigned> index, std::optional<int64_t> literal) {
    if (index && *index < operands.size())
      return operands[*index];
    return literal ? terms.constant(*literal) : terms.unknown();
  };
  std::string text = assembly.getAsmString();
  std::vector<cuda::PtxInstruction> instructions = cuda::readInlinePtx(text);
  if (llvm::count(text, '[') > llvm::count_if(instructions,
                                              [](const cuda::PtxInstruction &instruction) {
                                                return instruction.event.kind ==
                                                       Event::Kind::Access;
                                              }) ||
      StringRef(text).contains("proxy") || StringRef(text).contains("mapa") ||
      StringRef(text).contains("griddepcontrol"))
    graph.entries.back().unmodelled = &assembly;
  for (cuda::PtxInstruction &instruction : instructions) {
    Event &event = instruction.event;
    TermId result = 0;
    if (instruction.specialRegister.op != Op::None) {
      result = terms.make(instruction.specialRegister.op, instruction.specialRegister.value);
    } else if (event.kind == Event::Kind::Access) {
      event.address = operand(instruction.address, std::nullopt);
      event.value = operand(instruction.value, instruction.literalValue);
      event.expected = operand(instruction.expected, instruction.literalExpected);
      if (event.rmw == RmwKind::Add && terms.constantOf(event.value) == 0) {
        event.isIdleUpdate = true;
        event.writes = false;
        event.rmw = RmwKind::None;
      }
      result = emitAccess(std::move(event), &assembly);
    } else {
      emit(std::move(event), &assembly);
    }
    if (result && instruction.result && *instruction.result < results.size())
      results[*instruction.result] = result;
  }
  for (auto [output, result] : llvm::zip(outputs, results))
    store(output, result, {}, &assembly);
}

} // namespace fencelint::lower
