// Lowers loops, among them those made with `goto`.

#include "checks/lower/Interpreter.h"

#include "llvm/Support/SaveAndRestore.h"

namespace fencelint::lower {
namespace {

using namespace clang;

bool jumpsTo(const Stmt *statement, const LabelDecl *label) {
  if (!statement || isa<Expr>(statement))
    return false;
  if (const auto *leap = dyn_cast<GotoStmt>(statement))
    return leap->getLabel() == label;
  return llvm::any_of(statement->children(),
                      [&](const Stmt *child) { return jumpsTo(child, label); });
}

} // namespace

bool Interpreter::runIfLoop(const Stmt &statement) {
  if (const auto *loop = dyn_cast<WhileStmt>(&statement)) {
    runLoop(loop, [&] {
      run(loop->getConditionVariableDeclStmt());
      leaveLoopUnless(test(loop->getCond()));
      runIteration(loop->getBody());
    });
  } else if (const auto *loop = dyn_cast<DoStmt>(&statement)) {
    runLoop(loop, [&] {
      runIteration(loop->getBody());
      leaveLoopUnless(test(loop->getCond()));
    });
  } else if (const auto *loop = dyn_cast<ForStmt>(&statement)) {
    if (loop->getInit())
      runLive(*loop->getInit());
    runLoop(loop, [&] {
      run(loop->getConditionVariableDeclStmt());
      leaveLoopUnless(loop->getCond() ? test(loop->getCond()) : terms.constant(1));
      runIteration(loop->getBody());
      evaluate(loop->getInc());
    });
  } else if (const auto *loop = dyn_cast<CXXForRangeStmt>(&statement)) {
    for (const Stmt *setup : std::initializer_list<const Stmt *>{
             loop->getInit(), loop->getRangeStmt(), loop->getBeginStmt(), loop->getEndStmt()})
      if (setup)
        runLive(*setup);
    runLoop(loop, [&] {
      leaveLoopUnless(test(loop->getCond()));
      declare(*loop->getLoopVariable());
      runIteration(loop->getBody());
      evaluate(loop->getInc());
    });
  } else {
    return false;
  }
  return true;
}

void Interpreter::leaveLoopUnless(TermId condition) {
  ThreadState leaving = branch(condition);
  std::swap(state, leaving);
  jump(*frame().breaks.back());
  state = std::move(leaving);
}

void Interpreter::runIteration(const Stmt *body) {
  Target next = newTarget();
  frame().continues.push_back(&next);
  run(body);
  frame().continues.pop_back();
  state.merge(std::move(next.arrived), terms);
}

// A loop is run as if no variable changed in it, and run again whenever one turns out to. What
// changes is remembered by statement, so nested loops do not multiply the repeats.
void Interpreter::runLoop(const void *identity, llvm::function_ref<void()> iteration) {
  if (!state.isLive())
    return;
  const ThreadState before = state;
  const auto first = static_cast<EventId>(graph.events.size());
  const int index = static_cast<int>(graph.loops.size());
  const auto firstTerm = static_cast<TermId>(terms.size());
  const size_t comparisons = graph.comparisons.size();
  const size_t launches = graph.launches.size();
  const size_t statements = graph.statements.size();
  const size_t calls = graph.calls.size();
  const Target exitBefore = frame().exit;
  const auto labelsBefore = frame().labels;
  std::set<Cell> &changing = changedInLoop[identity];
  const int outer = currentLoop;
  llvm::SaveAndRestore entered(currentLoop, index);

  Target end = newTarget();
  std::vector<std::pair<Cell, TermId>> variables;
  for (bool settled = false; !settled;) {
    graph.events.resize(first);
    graph.loops.resize(index);
    graph.comparisons.resize(comparisons);
    graph.launches.resize(launches);
    graph.statements.resize(statements);
    graph.calls.resize(calls);
    graph.loops.push_back({{first, first}, outer, currentStatement, before.guard, firstTerm});
    frame().exit = exitBefore;
    frame().labels = labelsBefore;
    end.arrived = {};
    state = before;
    lastSwap.reset();
    variables.clear();
    for (const Cell &cell : changing) {
      if (!before.holds(cell.front()))
        continue;
      variables.emplace_back(cell, terms.loopValue(index, before.read(cell, terms)));
      state.write(cell, variables.back().second, terms);
    }
    emit({}, nullptr);
    const ThreadState head = state;

    frame().loops.push_back(index);
    frame().breaks.push_back(&end);
    iteration();
    frame().breaks.pop_back();
    frame().loops.pop_back();

    size_t known = changing.size();
    if (state.isLive())
      for (const Cell &cell : state.changedSince(head, terms))
        changing.insert(cell);
    settled = changing.size() == known || stepsLeft == 0;
  }

  graph.loops[index].events.last = graph.events.size();
  graph.loops[index].lastTerm = terms.size();
  llvm::append_range(graph.events[first].predecessors, state.tails);
  for (const auto &[cell, variable] : variables)
    terms.setNextValue(variable, state.read(cell, terms));
  // `do { ... } while (0)` is no loop.
  if (!state.isLive())
    graph.loops[index].exits.clear();

  bool allRejoin =
      frame().exit.arrived.tails == exitBefore.arrived.tails &&
      llvm::all_of(frame().labels, [&](const auto &label) {
        const ThreadState &arrived = label.second.arrived;
        return !arrived.isLive() || (labelsBefore.contains(label.first) &&
                                     labelsBefore.at(label.first).arrived.tails == arrived.tails);
      });
  state = std::move(end.arrived);
  if (allRejoin)
    state.guard = before.guard;
}

size_t Interpreter::runBackwardGoto(ArrayRef<const Stmt *> statements) {
  const auto *label = dyn_cast<LabelStmt>(statements.front());
  while (label && !statements.empty() && !jumpsTo(statements.back(), label->getDecl()))
    statements = statements.drop_back();
  if (!label || statements.empty())
    return 0;

  runJumpLoop(label->getDecl(), [&] {
    run(label->getSubStmt(), /*inBraces=*/true);
    runBlock(statements.drop_front());
  });
  return statements.size();
}

void Interpreter::runJumpLoop(const void *label, llvm::function_ref<void()> body) {
  arriveAt(label);
  runLoop(label, [&] {
    // This is no loop in the source, so a `break` in it belongs to the one outside.
    Target *end = frame().breaks.back();
    frame().breaks.pop_back();
    frame().labels.insert_or_assign(label, newTarget());
    body();
    frame().breaks.push_back(end);
    jump(*end);
    arriveAt(label);
  });
}

} // namespace fencelint::lower
