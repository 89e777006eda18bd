#include "checks/lower/Interpreter.h"

#include "checks/core/Limits.h"
#include "checks/lower/GraphMark.h"

#include "clang/AST/Attr.h"

namespace fencelint::lower {
namespace {

using namespace clang;

/// A branch copies every live variable, which counts too.
constexpr size_t objectsPerStep = 64;

} // namespace

bool Interpreter::addEntry(const FunctionDecl &function, Entry::Kind kind,
                           llvm::function_ref<bool(const Entry &)> isWanted) {
  const GraphMark mark(graph);
  const size_t firstTerm = terms.size();
  auto first = static_cast<EventId>(graph.events.size());
  Entry &entry = graph.entries.emplace_back(Entry{kind, &function, {first, first}});
  Symbol::Kind parameterKind =
      kind == Entry::Kind::Kernel ? Symbol::Kind::KernelParameter : Symbol::Kind::Parameter;
  for (const ParmVarDecl *parameter : function.parameters())
    entry.parameters.push_back(symbolFor(*parameter, Op::Parameter, parameterKind));
  if (const auto *bounds = function.getAttr<CUDALaunchBoundsAttr>())
    entry.mostThreads = terms.constantOf(constantOf(*bounds->getMaxThreads()));

  const FunctionDecl *pattern = function.getTemplateInstantiationPattern();
  entry.written = pattern ? pattern : &function;

  onHost = kind == Entry::Kind::Host;
  stepsLeft = limits::loweringSteps;
  extents.clear();
  lastSwap.reset();

  state = {};
  state.tails = {emit({}, nullptr)};
  runFunction(function, symbolFor(function, Op::Parameter, Symbol::Kind::Parameter),
              entry.parameters);
  entry.events.last = graph.events.size();

  if (stepsLeft > 0 && isWanted(entry))
    return true;
  if (stepsLeft == 0 && !llvm::is_contained(graph.tooLarge, &function))
    graph.tooLarge.push_back(&function);
  mark.restore(graph);
  terms.truncate(firstTerm);
  for (std::set<TermId> *marked :
       {&graph.pointers, &graph.floatBits, &graph.allocations, &graph.imports})
    marked->erase(marked->lower_bound(firstTerm), marked->end());
  graph.entries.pop_back();
  return false;
}

void Interpreter::endThread(const cuda::InstructionEffect &instruction) {
  for (EventId tail : state.tails)
    graph.events[tail].leadsToTrap = instruction.flow == cuda::InstructionEffect::Flow::Traps;
  threadEnds += state.isLive() ? 1 : 0;
  state.tails.clear();
}

bool Interpreter::spend(size_t steps) {
  stepsLeft -= nesting > limits::nesting ? stepsLeft : std::min(steps, stepsLeft);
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
  if (event.writes)
    clobber(event.address, event.value);
  if (!state.isLive() || cellAt(event.address))
    return terms.unknown();
  event.kind = Event::Kind::Access;
  for (TermId *operand : {&event.value, &event.expected})
    if (std::optional<int64_t> constant = terms.constantOf(*operand))
      *operand = terms.constant(wrap(*constant, event.valueType()));
  // Adding zero, or swapping a value for itself, is a load.
  bool addsZero = (event.rmw == RmwKind::Add || event.rmw == RmwKind::Subtract) &&
                  terms.constantOf(event.value) == 0;
  if (event.isIdleUpdate || addsZero ||
      (event.rmw == RmwKind::CompareAndSwap && event.value == event.expected)) {
    event.isIdleUpdate = event.reads = true;
    event.writes = false;
    event.rmw = RmwKind::None;
  }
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

TermId Interpreter::decide(const Stmt &branching, const Expr &condition, TermId value) {
  if (terms.constantOf(value) && state.isLive())
    graph.constantBranches.push_back(
        {&branching, &condition, static_cast<unsigned>(graph.entries.size() - 1)});
  return value;
}

TermId Interpreter::decide(const Stmt &branching, const Expr &condition) {
  return decide(branching, condition, test(&condition));
}

ThreadState Interpreter::branch(TermId condition) {
  if (std::optional<int64_t> holds = terms.constantOf(condition))
    return *holds != 0 ? ThreadState() : std::exchange(state, {});
  spend(state.size() / objectsPerStep);
  ThreadState other = state;
  assume(terms.apply(Op::Not, condition));
  std::swap(state, other);
  assume(condition);
  return other;
}

} // namespace fencelint::lower
