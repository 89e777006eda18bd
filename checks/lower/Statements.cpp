// Lowers blocks, branches, jumps and declarations.

#include "checks/lower/Interpreter.h"

#include "checks/source/Declarations.h"

#include "clang/AST/Attr.h"
#include "llvm/Support/SaveAndRestore.h"

namespace fencelint::lower {

using namespace clang;

void Interpreter::run(const Stmt *statement, bool inBraces) {
  llvm::SaveAndRestore deeper(nesting, nesting + 1);
  if (!statement || !spend(1))
    return;
  if (const auto *hinted = dyn_cast<AttributedStmt>(statement);
      hinted && isa<SwitchCase, LabelStmt>(hinted->getSubStmt()))
    statement = hinted->getSubStmt();
  if (isa<SwitchCase, LabelStmt>(statement))
    return runLabelled(*statement);
  if (const auto *block = dyn_cast<CompoundStmt>(statement)) {
    size_t outerObjects = frame().objects.size();
    inScope([&] { runBlock({block->body_begin(), block->size()}); });
    for (int64_t object : llvm::drop_begin(frame().objects, outerObjects))
      state.forget(object);
    return;
  }
  if (!state.isLive())
    return;

  int index = static_cast<int>(graph.statements.size());
  auto first = static_cast<EventId>(graph.events.size());
  graph.statements.push_back({statement,
                              graph.events.back().entry,
                              {first, first},
                              currentStatement,
                              currentCall,
                              state.guard,
                              0,
                              inBraces});
  llvm::SaveAndRestore entered(currentStatement, index);
  runLive(*statement);
  graph.statements[index].events.last = graph.events.size();
  graph.statements[index].guardAfter = state.guard;
}

void Interpreter::runLive(const Stmt &statement) {
  if (const auto *expression = dyn_cast<Expr>(&statement)) {
    evaluate(expression);
  } else if (const auto *declarations = dyn_cast<DeclStmt>(&statement)) {
    for (const Decl *declaration : declarations->decls())
      declare(*declaration);
  } else if (const auto *choice = dyn_cast<IfStmt>(&statement)) {
    inScope([&] { runIf(*choice); });
  } else if (const auto *cases = dyn_cast<SwitchStmt>(&statement)) {
    inScope([&] { runSwitch(*cases); });
  } else if (const auto *result = dyn_cast<ReturnStmt>(&statement)) {
    runReturn(*result);
  } else if (const auto *assembly = dyn_cast<GCCAsmStmt>(&statement)) {
    runAssembly(*assembly);
  } else if (const auto *leap = dyn_cast<GotoStmt>(&statement)) {
    jumpTo(leap->getLabel());
  } else if (isa<BreakStmt>(statement) && !frame().breaks.empty()) {
    jump(*frame().breaks.back());
  } else if (isa<ContinueStmt>(statement) && !frame().continues.empty()) {
    jump(*frame().continues.back());
  } else if (const auto *attempt = dyn_cast<CXXTryStmt>(&statement)) {
    runTry(*attempt);
  } else if (const auto *attributed = dyn_cast<AttributedStmt>(&statement)) {
    // One statement with its `#pragma unroll`: nothing may be put between them.
    if (!runIfLoop(*attributed->getSubStmt()))
      run(attributed->getSubStmt());
  } else if (!runIfLoop(statement) && !isa<NullStmt>(statement)) {
    emit({.kind = Event::Kind::Unknown}, &statement);
  }
}

void Interpreter::runBlock(ArrayRef<const Stmt *> statements) {
  llvm::SmallVector<std::pair<size_t, const LabelDecl *>> labels; // With the statements left then.
  for (auto [index, statement] : llvm::enumerate(statements))
    for (const Stmt *inner = statement; isa<SwitchCase, LabelStmt>(inner);) {
      const auto *label = dyn_cast<LabelStmt>(inner);
      if (label)
        labels.emplace_back(statements.size() - index, label->getDecl());
      inner = label ? label->getSubStmt() : cast<SwitchCase>(inner)->getSubStmt();
    }
  while (!statements.empty() && spend(labels.size())) {
    for (auto [left, label] : labels)
      if (left < statements.size())
        expectJumpsTo(label);
    size_t repeated = runBackwardGoto(statements);
    if (repeated == 0)
      run(statements.front(), /*inBraces=*/true);
    statements = statements.drop_front(std::max<size_t>(repeated, 1));
  }
}

void Interpreter::runLabelled(const Stmt &statement) {
  if (const auto *label = dyn_cast<LabelStmt>(&statement)) {
    arriveAt(label->getDecl());
    return run(label->getSubStmt(), /*inBraces=*/true);
  }
  if (frame().switches.empty())
    return;
  Switch &cases = frame().switches.back();
  if (cases.loopsOutside == frame().loops.size())
    cases.entered.insert(&statement);
  const auto *single = dyn_cast<CaseStmt>(&statement);
  ThreadState fallingThrough = std::exchange(state, cases.before);
  assume(single ? matches(*single, cases.value) : cases.noCase);
  state.merge(std::move(fallingThrough), terms);
  run(cast<SwitchCase>(statement).getSubStmt(), /*inBraces=*/true);
}

TermId Interpreter::matches(const CaseStmt &label, TermId value) {
  IntType type = intType(label.getLHS()->getType());
  TermId first = evaluate(label.getLHS());
  if (!label.caseStmtIsGNURange())
    return terms.apply(Op::Equal, value, first, type);
  return terms.apply(Op::Not,
                     terms.apply(Op::Or, terms.apply(Op::Less, value, first, type),
                                 terms.apply(Op::Less, evaluate(label.getRHS()), value, type)));
}

void Interpreter::runIf(const IfStmt &statement) {
  run(statement.getInit());
  run(statement.getConditionVariableDeclStmt());
  ThreadState other =
      branch(statement.isConsteval() ? terms.constant(statement.isNegatedConsteval())
                                     : decide(statement, *statement.getCond()));
  inScope([&] { run(statement.getThen()); });
  std::swap(state, other);
  inScope([&] { run(statement.getElse()); });
  other.merge(std::move(state), terms);
  state = std::move(other);
}

void Interpreter::runSwitch(const SwitchStmt &statement) {
  run(statement.getInit());
  run(statement.getConditionVariableDeclStmt());
  TermId value = decide(statement, *statement.getCond(), evaluate(statement.getCond()));
  TermId noCase = terms.constant(1);
  bool hasDefault = false;
  for (const SwitchCase *label = statement.getSwitchCaseList(); label;
       label = label->getNextSwitchCase()) {
    if (const auto *single = dyn_cast<CaseStmt>(label))
      noCase = terms.apply(Op::And, noCase, terms.apply(Op::Not, matches(*single, value)));
    hasDefault |= isa<DefaultStmt>(label);
  }

  Target end = newTarget();
  TermId guard = state.guard;
  unsigned jumpsBefore = frame().farJumps;
  frame().switches.push_back({state, value, noCase, frame().loops.size()});
  frame().breaks.push_back(&end);
  assume(hasDefault ? terms.constant(0) : noCase);
  jump(end);
  run(statement.getBody());
  frame().breaks.pop_back();
  // A label within another statement is a jump into it, which is not followed.
  for (const SwitchCase *label = statement.getSwitchCaseList(); label;
       label = label->getNextSwitchCase())
    if (!frame().switches.back().entered.contains(label))
      stepsLeft = 0;
  frame().switches.pop_back();
  state.merge(std::move(end.arrived), terms);
  if (frame().farJumps == jumpsBefore)
    state.guard = guard;
}

// Only the host throws, and all that matters there is what a handler may launch or change.
void Interpreter::runTry(const CXXTryStmt &statement) {
  run(statement.getTryBlock());
  for (unsigned index = 0; index < statement.getNumHandlers(); ++index) {
    ThreadState uncaught = branch(terms.truth(terms.unknown()));
    run(statement.getHandler(index)->getHandlerBlock());
    state.merge(std::move(uncaught), terms);
  }
}

void Interpreter::runReturn(const ReturnStmt &statement) {
  if (statement.getRetValue()) {
    TermId value = initialiser(statement.getRetValue());
    state.write({number(frame().function)}, value, terms);
  }
  // A returned lock guard lives on in the caller.
  auto cleanups = frame().cleanups;
  if (const VarDecl *moved = statement.getNRVOCandidate())
    std::erase_if(frame().cleanups, [&](const auto &cleanup) {
      return cleanup.object == terms.make(Op::Local, number(moved));
    });
  jump(frame().exit);
  frame().cleanups = std::move(cleanups);
}

void Interpreter::declare(const Decl &declaration) {
  const auto *variable = dyn_cast<VarDecl>(&declaration);
  if (!variable || variable->hasGlobalStorage() || source::isShared(*variable))
    return;
  TermId value = constantOf(*variable);
  TermId object = newObject(variable, value);
  if (!value && variable->getInit())
    initialise(object, variable->getInit());
  destroyWithScope(object, variable->getType());
  if (variable->hasAttr<CleanupAttr>())
    frame().cleanups.push_back({object, nullptr});
  if (const auto *bindings = dyn_cast<DecompositionDecl>(variable))
    for (const BindingDecl *binding : bindings->flat_bindings())
      if (const VarDecl *holder = binding->getHoldingVar())
        declare(*holder);
}

Interpreter::Target Interpreter::newTarget() const {
  return {{}, frames.back().cleanups.size(), frames.back().loops.size()};
}

void Interpreter::jump(Target &target) {
  if (!state.isLive())
    return;
  runCleanups(target.cleanups);
  for (size_t left = target.loopsOutside; left < frame().loops.size(); ++left)
    graph.loops[frame().loops[left]].exits.push_back(state.guard);
  if (frame().breaks.empty() || &target != frame().breaks.back())
    ++frame().farJumps;
  target.arrived.merge(std::exchange(state, {}), terms);
}

void Interpreter::expectJumpsTo(const void *label) {
  Target &target = frame().labels[label];
  target.cleanups = frame().cleanups.size();
  if (!target.arrived.isLive())
    target.loopsOutside = frame().loops.size();
}

void Interpreter::jumpTo(const void *label) {
  jump(
      frame().labels.try_emplace(label, Target{.cleanups = frame().cleanups.size()}).first->second);
}

void Interpreter::arriveAt(const void *label) {
  auto jumps = frame().labels.extract(label);
  if (!jumps || !jumps.mapped().arrived.isLive())
    return;
  // A loop's conditions and counters hold only for those who enter it at its head.
  if (jumps.mapped().loopsOutside != frame().loops.size())
    stepsLeft = 0;
  state.merge(std::move(jumps.mapped().arrived), terms);
}

} // namespace fencelint::lower
