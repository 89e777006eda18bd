// Lowers loops, among them those made with `goto`.

#include "checks/lower/GraphMark.h"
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
    runScopedLoop(*loop, {}, [&] {
      run(loop->getConditionVariableDeclStmt());
      leaveLoopUnless(decide(*loop, *loop->getCond()));
      runIteration(loop->getBody());
    });
  } else if (const auto *loop = dyn_cast<DoStmt>(&statement)) {
    runScopedLoop(*loop, {}, [&] {
      runIteration(loop->getBody());
      leaveLoopUnless(decide(*loop, *loop->getCond()));
    });
  } else if (const auto *loop = dyn_cast<ForStmt>(&statement)) {
    runScopedLoop(*loop, loop->getInit(), [&] {
      run(loop->getConditionVariableDeclStmt());
      leaveLoopUnless(loop->getCond() ? decide(*loop, *loop->getCond()) : terms.constant(1));
      runIteration(loop->getBody());
      evaluate(loop->getInc());
    });
  } else if (const auto *loop = dyn_cast<CXXForRangeStmt>(&statement)) {
    runScopedLoop(*loop,
                  {loop->getInit(), loop->getRangeStmt(), loop->getBeginStmt(), loop->getEndStmt()},
                  [&] {
                    leaveLoopUnless(decide(*loop, *loop->getCond()));
                    declare(*loop->getLoopVariable());
                    runIteration(loop->getBody());
                    evaluate(loop->getInc());
                  });
  } else {
    return false;
  }
  return true;
}

void Interpreter::runScopedLoop(const Stmt &loop, ArrayRef<const Stmt *> setup,
                                llvm::function_ref<void()> iteration) {
  inScope([&] {
    for (const Stmt *statement : setup)
      if (statement)
        runLive(*statement);
    runLoop(&loop, [&] { inScope(iteration); });
  });
}

void Interpreter::noteWandering(const Cell &cell, TermId variable, LoopChanges &changes) {
  TermId next = state.read(cell, terms);
  if (cellAt(variable) && rootOf(next) != rootOf(variable))
    changes.wandering.insert(cell);
  // What the next round stores through it is not followed.
  if (changes.wandering.contains(cell))
    clobber(next);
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
  const GraphMark mark(graph);
  const Target exitBefore = frame().exit;
  const auto labelsBefore = frame().labels;
  LoopChanges &changes = changedInLoop[identity];
  const int outer = currentLoop;
  llvm::SaveAndRestore entered(currentLoop, index);

  Target end = newTarget();
  std::vector<std::pair<Cell, TermId>> variables;
  for (bool settled = false; !settled;) {
    mark.restore(graph);
    graph.loops.push_back({{first, first}, outer, currentStatement, before.guard, firstTerm});
    frame().exit = exitBefore;
    frame().labels = labelsBefore;
    end.arrived = {};
    state = before;
    lastSwap.reset();
    variables.clear();
    for (const Cell &cell : changes.changing) {
      if (!before.holds(cell.front()))
        continue;
      TermId start = before.read(cell, terms);
      variables.emplace_back(cell, terms.loopValue(index, changes.wandering.contains(cell)
                                                              ? combine(identity, start)
                                                              : start));
      state.write(cell, variables.back().second, terms);
    }
    emit({}, nullptr);
    const ThreadState head = state;

    frame().loops.push_back(index);
    frame().breaks.push_back(&end);
    iteration();
    frame().breaks.pop_back();
    frame().loops.pop_back();

    size_t known = changes.size();
    if (state.isLive()) {
      for (const auto &[cell, variable] : variables)
        noteWandering(cell, variable, changes);
      for (const Cell &cell : state.changedSince(head, terms))
        changes.changing.insert(cell);
    }
    settled = changes.size() == known || stepsLeft == 0;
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
