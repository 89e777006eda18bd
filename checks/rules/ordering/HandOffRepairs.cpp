// Repairs that add a fence or a barrier to a hand-off.

#include "checks/rules/ordering/Repairs.h"
#include "checks/rules/ordering/Wording.h"

#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Support/FormatVariadic.h"

namespace fencelint::ordering {
namespace {

using namespace clang;

bool isLoop(const Stmt *syntax) { return isa<WhileStmt, DoStmt, ForStmt, CXXForRangeStmt>(syntax); }

/// Whether a thread can leave a statement by a jump, and so miss what stands after it.
bool jumpsOut(const Stmt *syntax, bool inLoop = false, bool inSwitch = false) {
  if (!syntax || isa<LambdaExpr>(syntax))
    return false;
  if (isa<ReturnStmt, GotoStmt, IndirectGotoStmt>(syntax) ||
      (isa<ContinueStmt>(syntax) && !inLoop) || (isa<BreakStmt>(syntax) && !inLoop && !inSwitch))
    return true;
  return llvm::any_of(syntax->children(), [&](const Stmt *child) {
    return jumpsOut(child, inLoop || isLoop(syntax), inSwitch || isa<SwitchStmt>(syntax));
  });
}

ArrayRef<Event> eventsIn(const EventGraph &graph, EventRange range) {
  return ArrayRef(graph.events).slice(range.first, range.last - range.first);
}

/// Whether a barrier may lie between a signal and a fence, which are the ends of a range. The way
/// into or out of a loop may pass any part of it.
bool holdsBarrier(const EventGraph &graph, EventRange range, EventId signal) {
  for (int index = graph.events[signal].loop; index >= 0; index = graph.loops[index].parent)
    if (EventRange loop = graph.loops[index].events;
        range.first <= loop.first || loop.last <= range.last)
      range = {std::min(range.first, loop.first), std::max(range.last, loop.last)};
  return llvm::any_of(eventsIn(graph, range),
                      [](const Event &event) { return event.arrives() || event.waits(); });
}

bool holdsAny(const Statement &statement, const std::set<EventId> &events) {
  auto first = events.lower_bound(statement.events.first);
  return first != events.end() && statement.events.contains(*first);
}

/// Whether a statement may write data on its way to the signal that it holds.
bool writesDataFirst(const EventGraph &graph, const Statement &statement, EventId signal) {
  EventRange earlier{statement.events.first, signal};
  for (int loop = graph.events[signal].loop; loop >= 0; loop = graph.loops[loop].parent)
    if (statement.events.contains(graph.loops[loop].events.first))
      earlier.last = graph.loops[loop].events.last;
  return llvm::any_of(eventsIn(graph, earlier), [&](const Event &event) {
    return event.writes && event.mode != AccessMode::Atomic && &event != &graph.events[signal];
  });
}

} // namespace

/// From the innermost outwards.
std::vector<const Statement *> Repairs::statementsAround(EventId event, unsigned fromLevel) const {
  int call = graph.events[event].call;
  for (; fromLevel > 0 && call >= 0; --fromLevel)
    call = graph.calls[call].parent;
  std::vector<const Statement *> around;
  // An outer call is numbered before those within it.
  for (int index = graph.events[event].statement; index >= 0;
       index = graph.statements[index].parent)
    if (graph.statements[index].call <= call)
      around.push_back(&graph.statements[index]);
  return around;
}

// On either side, the fence must stand between the barrier and the signal. So the step that goes
// first leaves the other only the statements that keep it so.

bool Repairs::mendRelease(const Fault &fault) {
  std::vector<const Statement *> all = statementsAround(fault.event, level);
  Statements around = all;
  return (!fault.unjoined || addBarrier(fault, Where::Before, around)) &&
         (!fault.unfenced || addRelease(fault, around));
}

bool Repairs::mendAcquire(const Fault &fault) {
  std::vector<const Statement *> all = statementsAround(fault.event, level);
  Statements around = all;
  return (!fault.unfenced || addAcquire(fault, around)) &&
         (!fault.unjoined || addBarrier(fault, Where::After, around));
}

/// All that a fence for a fault has to order, which may be more than its warning is about.
std::set<EventId> Repairs::unfencedAt(const Fault &fault) {
  const auto &bySignal = chains.protocolAt(fault.event).unfenced;
  auto known = bySignal.find({fault.event, fault.side});
  std::set<EventId> accesses = known == bySignal.end() ? std::set<EventId>() : known->second;
  accesses.insert(*fault.unfenced);
  // Where a kernel ends with a wait, its last event is in the loop, and the fence still goes after.
  std::erase_if(accesses, [&](EventId id) { return context[id].kind == Event::Kind::Assume; });
  return accesses;
}

bool Repairs::areWellPlaced(ArrayRef<EventId> fences, const Fault &fault) {
  auto isFence = [&](EventId id) { return llvm::is_contained(fences, id); };
  auto isBehindThem = [&](EventId data) {
    auto [from, to] = handoff::inOrder(data, fault.event, fault.side);
    return !context.flow.leads(from, to,
                               [&](EventId id) { return isFence(id) || id == fault.event; });
  };
  auto isBesideSignal = [&](EventId fence) {
    auto [first, last] = handoff::inOrder(fence, fault.event, fault.side);
    return first < last && !holdsBarrier(graph, {first, last}, fault.event) &&
           (!needsSeqCst || context[fence].isSequential);
  };
  return llvm::all_of(fences, isBesideSignal) && llvm::all_of(unfencedAt(fault), isBehindThem);
}

bool Repairs::addRelease(const Fault &fault, Statements around) {
  std::set<EventId> data = unfencedAt(fault);
  return addOrder(fault, /*acquires=*/false) ||
         llvm::any_of(around, [&](const Statement *statement) {
           return !holdsAny(*statement, data) && !writesDataFirst(graph, *statement, fault.event) &&
                  addFence(*statement, Where::Before, fault,
                           {statement->events.first, fault.event});
         });
}

bool Repairs::addAcquire(const Fault &fault, Statements &around) {
  EventId payload = *fault.unfenced;
  std::set<EventId> data = unfencedAt(fault);
  auto fenceAfter = [&](const Statement *statement) {
    if (holdsAny(*statement, data) || jumpsOut(statement->syntax) ||
        !addFence(*statement, Where::After, fault, {fault.event, statement->events.last}))
      return false;
    around = around.drop_until([&](const Statement *other) { return other == statement; });
    return true;
  };
  // One fence after a wait costs less than one in every try, but misses what the last try loads.
  auto loadsData = [&](EventId id) { return context[id].reads && !search.signals.find(id); };
  if (int index = fault.waitLoop < 0 ? -1 : graph.loops[fault.waitLoop].statement;
      index >= 0 &&
      llvm::none_of(
          llvm::seq(fault.event, std::max(fault.event, graph.loops[fault.waitLoop].events.last)),
          loadsData)) {
    const Statement *loop = &graph.statements[index];
    if ((isLoop(loop->syntax) || isa<AttributedStmt>(loop->syntax)) &&
        llvm::is_contained(around, loop) && fenceAfter(loop))
      return true;
  }
  if (addOrder(fault, /*acquires=*/true))
    return true;
  if (llvm::any_of(Statements(around), [&](const Statement *statement) {
        return isa<Expr, DeclStmt, GCCAsmStmt>(statement->syntax) && fenceAfter(statement);
      }))
    return true;
  // Not all of the host's data is known, so its fence has to be right beside the signal.
  return !fault.unjoined && payload > fault.event && !context.isHosts(fault.event) &&
         llvm::any_of(llvm::reverse(statementsAround(payload, 0)), [&](const Statement *statement) {
           auto isBehindIt = [&](EventId access) {
             return statement->events.contains(access) ||
                    !context.flow.leads(fault.event, access,
                                        [&](EventId id) { return statement->events.contains(id); });
           };
           return statement->events.first > fault.event && llvm::all_of(data, isBehindIt) &&
                  llvm::all_of(
                      llvm::map_range(fault.unordered, std::mem_fn(&UnorderedAccess::event)),
                      isBehindIt) &&
                  addFence(*statement, Where::Before, fault,
                           {fault.event, statement->events.first});
         });
}

bool Repairs::addFence(const Statement &statement, Where where, const Fault &fault,
                       EventRange between) {
  // Across a barrier the fence is another thread's, and forms no pattern with the signal.
  if (holdsBarrier(graph, between, fault.event))
    return false;
  bool releases = between.last == fault.event;
  StringRef order = needsSeqCst ? "seq_cst" : releases ? "release" : "acquire";
  StringRef scope = scopeName(fault.scope);
  std::optional<std::string> library =
      libraryPrefix(functionOf(statement.call, fault.event), *statement.syntax,
                    {"atomic_thread_fence", order, scope});
  if (!library ||
      !insert(statement, where,
              llvm::formatv("{0}atomic_thread_fence({0}{1}, {0}{2});", *library, order, scope)))
    return false;
  includeLibraryFor(*statement.syntax);
  amend(statement, where,
        {.kind = Event::Kind::Fence,
         .acquires = needsSeqCst || !releases,
         .releases = needsSeqCst || releases,
         .isSequential = needsSeqCst,
         .scope = fault.scope});
  return true;
}

bool Repairs::addBarrier(const Fault &fault, Where where, Statements &around) {
  ThreadScope scope = barriers.scopeFor(fault);
  const auto &byEnd = chains.protocolAt(fault.event).toPart;
  ArrayRef<BlockRace> races;
  if (auto known = byEnd.find({fault.event, fault.side}); known != byEnd.end())
    races = known->second;
  for (const BlockRace &race : races)
    scope = std::max(scope, race.scope);
  auto parts = [&](const Statement &statement) {
    EventId place = where == Where::Before ? statement.events.first : statement.events.last;
    auto passes = [&](EventId access) {
      return graph.terms.commonGuard(statement.guard, graph.events[access].guard) ==
             statement.guard;
    };
    return llvm::all_of(races, [&](const BlockRace &race) {
      return race.first < place && place <= race.second &&
             (passes(race.first) || passes(race.second));
    });
  };
  // Data on the far side of the statement passes the barrier only on its way to a loop's next
  // round.
  auto leavesOut = [&](const Statement &statement) {
    return llvm::any_of(fault.unordered, [&](const UnorderedAccess &access) {
      bool isBehind = (where == Where::Before) == (access.event > fault.event);
      return access.lacksBarrier &&
             (statement.events.contains(access.event) ||
              (isBehind &&
               llvm::binary_search(search.handOffs.accessesBeside(fault.event), access.event)));
    });
  };
  for (auto [index, statement] : llvm::enumerate(around)) {
    if ((where == Where::After && jumpsOut(statement->syntax)) || leavesOut(*statement) ||
        !parts(*statement) ||
        syntaxIndex.slotOf(*statement->syntax) != edit::SyntaxIndex::Slot::InBlock ||
        runsOnHost(functionOf(statement->call, fault.event)) ||
        !barriers.isReachedByAll(*statement))
      continue;
    if (barriers.mayHoldUpSignal(*statement, where)) {
      refuse(RepairVerdict::MayHang);
      continue;
    }
    if (!insert(*statement, where, barrierName(scope).str() + "();"))
      continue;
    amend(*statement, where, {.kind = Event::Kind::Barrier, .scope = scope});
    around = around.take_front(index + 1);
    return true;
  }
  return false;
}

} // namespace fencelint::ordering
