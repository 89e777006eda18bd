#include "checks/lower/Interpreter.h"

#include "clang/AST/Attr.h"

namespace fencelint::lower {
namespace {

using namespace clang;

/// Expressions and statements of one entry point, with calls inlined.
constexpr size_t stepLimit = 2'000'000;
/// Of expressions, statements and calls together. It keeps the interpreter within the stack.
constexpr unsigned nestingLimit = 1000;
/// A branch copies every live variable, which counts too.
constexpr size_t cellsPerStep = 8;

Symbol::Kind kindOf(const VarDecl &variable) {
  if (variable.hasAttr<CUDASharedAttr>())
    return Symbol::Kind::Shared;
  if (variable.getType().isConstQualified() && !variable.getType().isVolatileQualified())
    return Symbol::Kind::Constant;
  if (variable.hasAttr<CUDAConstantAttr>())
    return Symbol::Kind::Constant;
  // Clang drops `__managed__` in CUDA, so the prelude turns it into an annotation.
  const auto *note = variable.getAttr<AnnotateAttr>();
  return note && note->getAnnotation() == "managed" ? Symbol::Kind::Managed : Symbol::Kind::Global;
}

Event plainAccess(TermId address, QualType type) {
  bool isVolatile = !type.isNull() && type.isVolatileQualified();
  return {.mode = isVolatile ? AccessMode::Volatile : AccessMode::Plain, .address = address};
}

} // namespace

void Interpreter::addEntry(const FunctionDecl &function, Entry::Kind kind) {
  auto first = static_cast<EventId>(graph.events.size());
  size_t launches = graph.launches.size();
  Entry &entry = graph.entries.emplace_back(Entry{kind, &function, {first, first}});
  Symbol::Kind parameterKind =
      kind == Entry::Kind::Kernel ? Symbol::Kind::KernelParameter : Symbol::Kind::Parameter;
  for (const ParmVarDecl *parameter : function.parameters())
    entry.parameters.push_back(symbolFor(*parameter, Op::Parameter, parameterKind));

  onHost = kind == Entry::Kind::Host;
  stepsLeft = stepLimit;
  lastSwap.reset();
  state = {};
  state.tails = {emit({}, nullptr)};
  runFunction(function, symbolFor(function, Op::Parameter, Symbol::Kind::Parameter),
              entry.parameters);

  if (stepsLeft > 0) {
    entry.events.last = graph.events.size();
    return;
  }
  if (!onHost)
    graph.tooLarge.push_back(&function);
  graph.events.resize(first);
  graph.launches.resize(launches);
  std::erase_if(graph.comparisons, [&](const Comparison &comparison) {
    return graph.loops[comparison.loop].events.first >= first;
  });
  std::erase_if(graph.loops, [&](const Loop &loop) { return loop.events.first >= first; });
  graph.entries.pop_back();
}

bool Interpreter::spend(size_t steps) {
  stepsLeft -= nesting > nestingLimit ? stepsLeft : std::min(steps, stepsLeft);
  return stepsLeft > 0;
}

EventId Interpreter::emit(Event event, const Stmt *syntax) {
  auto id = static_cast<EventId>(graph.events.size());
  event.guard = state.guard;
  event.loop = currentLoop;
  event.statement = currentStatement;
  event.call = currentCall;
  event.entry = graph.entries.size() - 1;
  event.syntax = syntax;
  event.predecessors = state.tails;
  graph.events.push_back(std::move(event));
  if (state.isLive())
    state.tails = {id};
  return id;
}

TermId Interpreter::emitAccess(Event event, const Stmt *syntax) {
  if (!state.isLive() || cellAt(event.address))
    return terms.unknown();
  event.kind = Event::Kind::Access;
  bool swaps = event.rmw == RmwKind::CompareAndSwap;
  EventId id = emit(std::move(event), syntax);
  if (swaps)
    lastSwap = id;
  return terms.make(Op::Read, id);
}

void Interpreter::assume(TermId condition) {
  if (terms.constantOf(condition) == 0)
    state.tails.clear();
  if (terms.constantOf(condition) || !state.isLive())
    return;
  state.guard = terms.guarded(state.guard, condition);
  emit({.kind = Event::Kind::Assume, .value = condition}, nullptr);
}

ThreadState Interpreter::branch(TermId condition) {
  spend(state.size() / cellsPerStep);
  ThreadState other = state;
  assume(terms.apply(Op::Not, condition));
  std::swap(state, other);
  assume(condition);
  return other;
}

int64_t Interpreter::number(const void *identity) {
  return numbers.try_emplace(identity, numbers.size()).first->second;
}

// A function is never inlined into itself, so its declaration can stand for a variable.
TermId Interpreter::newObject(const void *identity) {
  frame().objects.push_back(number(identity));
  return terms.make(Op::Local, number(identity));
}

TermId Interpreter::symbolFor(const ValueDecl &declaration, Op op, Symbol::Kind kind) {
  TermId &term = symbols[&declaration];
  if (!term) {
    term = terms.make(op, static_cast<int64_t>(graph.symbols.size()));
    graph.symbols.push_back(
        {kind, declaration.getNameAsString(), declaration.getType().isRestrictQualified(),
         declaration.getType()->isReferenceType() || isa<FunctionDecl>(declaration)});
  }
  return term;
}

TermId Interpreter::addressOf(const VarDecl &variable) {
  if (variable.hasGlobalStorage() || variable.hasAttr<CUDASharedAttr>())
    return symbolFor(*variable.getCanonicalDecl(), Op::Variable, kindOf(variable));
  int64_t object = number(&variable);
  // A lambda that outlived its maker, as one passed to a kernel does, has captured the unknown.
  if (!state.holds(object))
    state.write({object}, symbolFor(variable, Op::Parameter, Symbol::Kind::Parameter), terms);
  return variable.getType()->isReferenceType() ? state.read({object}, terms)
                                               : terms.make(Op::Local, object);
}

TermId Interpreter::memberOf(TermId address, const FieldDecl &field) {
  return field.getParent()->isUnion() ? address : terms.make(Op::Member, number(&field), address);
}

std::optional<Cell> Interpreter::cellAt(TermId address) {
  Term term = terms[address];
  if (term.op == Op::Local)
    return Cell{term.value};
  if (term.op != Op::Member && term.op != Op::Offset && term.op != Op::LoopValue)
    return std::nullopt;
  std::optional<Cell> cell = cellAt(term.a);
  if (!cell)
    return cell;
  std::optional<int64_t> index = terms.constantOf(term.b);
  if (term.op == Op::Member)
    cell->push_back(term.value);
  else if (term.op == Op::Offset)
    cell->push_back(index >= 0 ? elementField(*index) : anyElement);
  else if (cell->back() < 0)
    cell->back() = anyElement;
  return cell;
}

TermId Interpreter::load(TermId address, QualType type, const Stmt *syntax) {
  Term pointer = terms[address];
  if (pointer.op == Op::Select && (cellAt(pointer.b) || cellAt(pointer.c)))
    return terms.select(pointer.a, load(pointer.b, type, syntax), load(pointer.c, type, syntax));
  std::optional<Cell> cell = cellAt(address);
  if (!cell) {
    Event event = plainAccess(address, type);
    event.reads = true;
    return emitAccess(std::move(event), syntax);
  }
  if (pointer.op == Op::Member && llvm::is_contained(*cell, anyElement))
    return terms.field(load(pointer.a, {}, syntax), pointer.value);
  if (pointer.op == Op::Offset && cell->back() == anyElement)
    return terms.apply(Op::Element, load(pointer.a, {}, syntax), pointer.b);
  TermId value = state.read(*cell, terms);
  return value ? value : terms.unknown();
}

void Interpreter::store(TermId address, TermId value, QualType type, const Stmt *syntax) {
  if (std::optional<Cell> cell = cellAt(address)) {
    // The elements that are known keep their values, though this may have replaced one.
    if (!type.isNull() && type->isPointerType() && llvm::is_contained(*cell, anyElement))
      graph.entries.back().unmodelled = syntax;
    return state.write(*cell, value, terms);
  }
  Term pointer = terms[address];
  if (pointer.op == Op::Select && cellAt(pointer.b) && cellAt(pointer.c)) {
    store(pointer.b, terms.select(pointer.a, value, load(pointer.b, type, syntax)));
    return store(pointer.c, terms.select(pointer.a, load(pointer.c, type, syntax), value));
  }
  Event event = plainAccess(address, type);
  event.writes = true;
  event.value = value;
  emitAccess(std::move(event), syntax);
}

} // namespace fencelint::lower
