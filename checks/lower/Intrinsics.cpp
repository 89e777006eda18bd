// Lowers the calls that have a row in the table of effects.

#include "checks/lower/Interpreter.h"

#include "clang/AST/DeclTemplate.h"

namespace fencelint::lower {
namespace {

using namespace clang;
using Kind = Event::Kind;
using Extent = cuda::ClassEffect::Extent;

std::optional<int64_t> tileSizeOf(const CXXRecordDecl *tile) {
  const auto *instance = dyn_cast_if_present<ClassTemplateSpecializationDecl>(tile);
  if (!instance || instance->getTemplateArgs()[0].getKind() != TemplateArgument::Integral)
    return std::nullopt;
  return instance->getTemplateArgs()[0].getAsIntegral().getExtValue();
}

} // namespace

std::optional<TermId> Interpreter::callWithEffect(const Invocation &call, const Callee &callee) {
  using enum cuda::CallEffect::Kind;
  const cuda::CallEffect &effect = *callee.effect;
  switch (effect.kind) {
  case Instruction:
    return callInstruction(call, callee);
  case Texture:
    emit({.kind = Kind::Untracked, .mode = AccessMode::ReadOnlyCache}, call.syntax);
    return callUnseen(call);
  case Harmless:
  case Allocate:
    return 0;
  case Print:
    print(call);
    return 0;
  case SameValue:
    if (call.arguments.empty() || (effect.roles == "v" && call.arguments.size() != 1))
      return std::nullopt;
    if (call.argumentSyntax[0]->getType()->isPointerType())
      graph.pointers.insert(call.argument(0));
    if (call.argumentSyntax[0]->getType()->isRealFloatingType() &&
        call.callee->getReturnType()->isIntegerType())
      graph.floatBits.insert(call.argument(0));
    return call.argument(0);
  case Magnitude:
    if (call.arguments.size() != 1 || !call.callee->getReturnType()->isRealFloatingType())
      return std::nullopt;
    return applyFloat(FloatFunction::Magnitude, call.callee, call.argument(0));
  case Minimum:
  case Maximum:
    return callExtremum(call, effect.kind == Minimum);
  case CopyBytes:
  case FillBytes:
    return copyBytes(call, effect.kind == FillBytes);
  case SpecialRegister:
    return cuda::specialRegister(call.callee->getName().drop_front(effect.name.size() - 1), terms);
  case MakeDim3:
    if (call.arguments.size() != 3)
      return std::nullopt;
    dim3 = call.objectClass;
    for (auto [field, size] : llvm::zip(dim3->fields(), call.arguments))
      store(memberOf(call.object, *field), size);
    return 0;
  case MakeBlockGroup:
    return terms.make(Op::Group);
  case MakeTile: {
    std::optional<int64_t> size = tileSizeOf(call.callee->getReturnType()->getAsCXXRecordDecl());
    return terms.make(Op::Group, 0, size ? terms.constant(*size) : call.argument(1));
  }
  case GroupRank:
  case GroupSize:
    if (TermId place = placeInGroup(call, callee))
      return place;
    return std::nullopt;
  case ShareMemory:
    return std::nullopt;
  case SetDevice:
  case HostWait:
  case AllocateThrough:
  case TranslateAddress:
  case ImportMemory:
  case MapMemory:
  case Launch:
  case LaunchByConfig:
    if (!onHost)
      return std::nullopt;
    callRuntime(call, effect.kind);
    return 0;
  }
  llvm_unreachable("unknown effect");
}

std::optional<TermId> Interpreter::callExtremum(const Invocation &call, bool isMinimum) {
  QualType type = call.callee->getReturnType();
  if (call.arguments.size() == 2 && type->isRealFloatingType())
    return applyFloat(isMinimum ? FloatFunction::Smaller : FloatFunction::Larger, call.callee,
                      call.argument(0), call.argument(1));
  if (call.arguments.size() != 2 || !type->isIntegerType())
    return std::nullopt;
  TermId a = convert(call.argument(0), call.argumentSyntax[0]->getType(), type);
  TermId b = convert(call.argument(1), call.argumentSyntax[1]->getType(), type);
  TermId isLess = terms.apply(Op::Less, a, b, intType(type));
  return isMinimum ? terms.select(isLess, a, b) : terms.select(isLess, b, a);
}

TermId Interpreter::groupOf(const Invocation &call, const Callee &callee) {
  if (callee.classEffect->extent == Extent::AsMade) {
    TermId made = cellAt(call.object) ? load(call.object, {}, call.syntax) : 0;
    return terms[made].op == Op::Group ? made : 0;
  }
  if (std::optional<int64_t> size = tileSizeOf(callee.owner);
      size && callee.classEffect->extent == Extent::TemplateThreads)
    return terms.make(Op::Group, 0, terms.constant(*size));
  bool isBlock = callee.classEffect->extent == Extent::Fixed &&
                 callee.classEffect->scope == ThreadScope::Block;
  return isBlock ? terms.make(Op::Group) : 0;
}

TermId Interpreter::placeInGroup(const Invocation &call, const Callee &callee) {
  bool isRank = callee.effect->kind == cuda::CallEffect::Kind::GroupRank;
  TermId rank = terms.make(Op::ThreadIndex, allDimensions);
  TermId size = terms.make(Op::BlockSize, allDimensions);
  if (callee.classEffect->scope == ThreadScope::Device) {
    TermId blocks = terms.make(isRank ? Op::BlockIndex : Op::GridSize, allDimensions);
    return terms.apply(Op::Add, terms.apply(Op::Multiply, blocks, size),
                       isRank ? rank : terms.constant(0));
  }
  TermId group = groupOf(call, callee);
  if (TermId tile = terms[group].a)
    return isRank ? terms.apply(Op::Remainder, rank, tile, unsignedType) : tile;
  if (!group)
    return callee.classEffect->extent == Extent::AsMade ? terms.unknown() : 0;
  return isRank ? rank : size;
}

TermId Interpreter::callInstruction(const Invocation &call, const Callee &callee) {
  Event event = callee.instruction.event;
  if (callee.instruction.endsThread()) {
    endThread(callee.instruction);
    return 0;
  }
  for (auto [role, argument] : llvm::zip(callee.effect->roles, call.arguments))
    cuda::assign(event, role, argument);
  if (event.kind == Kind::Access && !call.arguments.empty())
    event.size = sizeOf(call.argumentSyntax[0]->getType()->getPointeeType());
  if (!callee.classEffect || !(event.arrives() || event.waits()))
    return perform(std::move(event), call.syntax);

  event.scope = callee.classEffect->scope;
  if (callee.classEffect->extent == Extent::TemplateScope) {
    event.scope = edit::scopeOfClass(*callee.owner);
    event.address = call.object;
  } else if (TermId group = groupOf(call, callee); terms[group].a) {
    // `thread_group` divides only warps.
    event.participants = terms[group].a;
    event.barrier = terms.apply(Op::Divide, terms.make(Op::ThreadIndex, allDimensions),
                                event.participants, unsignedType);
    if (!terms.constantOf(event.participants))
      event = {.kind = event.kind, .scope = ThreadScope::Warp, .barrier = event.barrier};
  } else if (!group && callee.classEffect->extent == Extent::AsMade) {
    event = {.kind = Kind::Unknown};
  } else if (event.scope == ThreadScope::Warp) {
    // A coalesced group has whichever lanes were active.
    event.participants = terms.unknown();
  }
  return perform(std::move(event), call.syntax);
}

TermId Interpreter::perform(Event event, const Stmt *syntax) {
  if (event.kind == Kind::Access)
    return emitAccess(std::move(event), syntax);
  if (event.kind == Kind::Join || !state.isLive())
    return 0;
  if (event.scope == ThreadScope::Block && event.participants) {
    // Threads are counted in whole warps, so a barrier for 32 can join no two of them.
    int64_t count = terms.constantOf(event.participants).value_or(INT64_MAX);
    event.scope = count <= warpSize ? ThreadScope::Warp : event.scope;
    event.barrier = count == warpSize ? 0 : event.barrier;
    if (event.scope == ThreadScope::Warp || terms[event.participants].op == Op::BlockSize)
      event.participants = 0;
  }
  if (terms.constantOf(event.participants) == -1)
    event.participants = 0;
  int64_t traits = (event.isBlockBarrier() ? BlockAgrees : 0) | (event.combines ? Combined : 0);
  TermId shared = event.kind == Kind::Shuffle || event.kind == Kind::Barrier ? event.value : 0;
  emit(std::move(event), syntax);
  return shared ? terms.make(Op::Spread, traits, shared) : terms.unknown();
}

TermId Interpreter::copyBytes(const Invocation &call, bool fills) {
  auto size = static_cast<unsigned>(terms.constantOf(call.argument(2)).value_or(0));
  TermId target = call.argument(0);
  TermId source = call.argument(1);
  TermId value = terms.constantOf(source) == 0 ? source : terms.unknown();
  if (!fills)
    value = cellAt(source)
                ? load(source, {}, call.syntax)
                : emitAccess({.reads = true, .size = size, .address = source}, call.syntax);
  // A part of a thread's own object has no cell.
  if (cellAt(target) && terms[target].op != Op::Offset && extents.lookup(target) != size)
    value = combine(call.syntax, {load(target, {}, call.syntax), value});
  if (!cellAt(target))
    emitAccess({.writes = true, .size = size, .address = target, .value = value}, call.syntax);
  else if (terms[target].op == Op::Offset)
    store(terms.apply(Op::Offset, target, terms.unknown()), value);
  else
    store(target, value);
  return target;
}

void Interpreter::print(const Invocation &call) {
  llvm::SmallVector<TermId> shown;
  for (auto [argument, syntax] : llvm::zip(call.arguments, call.argumentSyntax)) {
    shown.push_back(argument);
    QualType pointee = syntax->getType()->getPointeeType();
    if (!pointee.isNull() && pointee->isCharType() &&
        !isa<StringLiteral, PredefinedExpr>(syntax->IgnoreParenImpCasts()))
      shown.push_back(load(argument, {}, call.syntax));
  }
  if (!onHost)
    emit({.kind = Kind::Print, .value = combine(call.callee, shown)}, call.syntax);
}

} // namespace fencelint::lower
