#include "checks/rules/ordering/BarrierSafety.h"

#include "checks/rules/ordering/HiddenWaits.h"

#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/Sequence.h"

namespace fencelint::ordering {
namespace {

/// Whether a term holds what a loop has left behind that threads may go round unequally often.
bool countsOwnRounds(analysis::AnalysisContext &context, TermId term) {
  const EventGraph &graph = context.graph;
  bool counts = false;
  walk(graph.terms, term, [&](TermId id, TermStack &more) {
    Term part = graph.terms[id];
    if (const Event *read = accessOf(graph, id); read && !read->isStrong())
      more.push_back(read->address);
    if (part.op == Op::LoopValue)
      for (TermId exit : graph.loops[part.value].exits) {
        counts |= context.values.has(exit, analysis::Divergent);
        more.push_back(exit);
      }
    return part.op != Op::Spread || !(part.value & BlockAgrees);
  });
  return counts;
}

/// Whether some lanes may wait for their warp before a point, and the others join them only after
/// it.
bool splitsWarp(analysis::AnalysisContext &context, EventRange before, EventRange after) {
  auto isOfSomeLanes = [&](EventId id) {
    const Event &event = context[id];
    return (event.kind == Event::Kind::Shuffle ||
            (event.waits() && event.scope == ThreadScope::Warp)) &&
           context.values.has(event.guard, analysis::Divergent);
  };
  return llvm::any_of(llvm::seq(before.first, before.last), [&](EventId first) {
    return isOfSomeLanes(first) &&
           llvm::any_of(llvm::seq(after.first, after.last), [&](EventId second) {
             return isOfSomeLanes(second) && context[second].guard != context[first].guard;
           });
  });
}

/// Whether some of a block's threads may use the hardware's barrier 0, which `__syncthreads()`
/// takes for all of them. One for a single warp has lost its number.
bool mayUseBarrierZero(const Terms &terms, const Event &event) {
  if (!event.arrives() || event.address || event.isBlockBarrier())
    return false;
  return event.scope == ThreadScope::Warp ? llvm::isa_and_present<clang::AsmStmt>(event.syntax)
                                          : event.scope == ThreadScope::Block &&
                                                terms.constantOf(event.barrier).value_or(0) == 0;
}

} // namespace

ThreadScope BarrierSafety::scopeFor(const Fault &fault) {
  bool staysInWarps = llvm::all_of(fault.unordered, [&](const UnorderedAccess &access) {
    return !access.lacksBarrier ||
           anyThreads.barrierBetween(context[access.event], context[fault.event]) ==
               ThreadScope::Warp;
  });
  return staysInWarps ? fault.barrier : ThreadScope::Block;
}

std::vector<const Statement *> BarrierSafety::copiesOf(const Statement &statement) const {
  std::vector<const Statement *> copies;
  for (const Statement &copy : context.graph.statements)
    if (copy.syntax->getBeginLoc() == statement.syntax->getBeginLoc())
      copies.push_back(&copy);
  return copies;
}

/// Threads that read one address may still see different values, if it is written meanwhile.
bool BarrierSafety::mayChangeUnder(EventId read) {
  auto isBarrier = [&](EventId id) { return context[id].isBlockBarrier(); };
  // A strong read is divergent anyway, unless a vote or a shared variable has passed it on.
  if (context[read].isStrong())
    return false;
  // So may those that each read an object of their own, by a pointer that was not followed.
  return context[read].mode == AccessMode::Uncached ||
         context.graph.terms.mentionsLocal(context[read].address) ||
         llvm::any_of(context.sharing.aliasesBeside(read, analysis::Among::Writes),
                      [&](EventId write) {
                        return context.flow.leads(write, read, isBarrier) ||
                               context.flow.leads(read, write, isBarrier);
                      });
}

bool BarrierSafety::isReachedByAll(const Statement &statement) {
  const EventGraph &graph = context.graph;
  auto isUniform = [&](TermId guard) {
    return !context.values.has(guard, analysis::Divergent) && !countsOwnRounds(context, guard) &&
           llvm::none_of(context.values.sources(guard),
                         [&](EventId read) { return mayChangeUnder(read); });
  };
  for (const Statement *copy : copiesOf(statement)) {
    unsigned entry = copy->entry;
    auto encloses = [&](const Loop &loop) {
      return loop.events.first < copy->events.first && copy->events.last <= loop.events.last;
    };
    // After a loop, a guard tells only of the ways out that lead there.
    auto mayBeLeftEarly = [&](const Loop &loop) {
      bool bearsOnIt =
          encloses(loop) ||
          (context[loop.events.first].entry == entry && loop.events.last <= copy->events.first &&
           llvm::any_of(loop.exits, [&](TermId exit) {
             return graph.terms[graph.terms.commonGuard(exit, copy->guard)].value >
                    graph.terms[loop.guard].value;
           }));
      return bearsOnIt && !llvm::all_of(loop.exits, isUniform);
    };
    // With other numbers, any condition may come to depend on the thread.
    unseen::Variation allowed = copy->guard || llvm::any_of(graph.loops, encloses)
                                    ? unseen::Variation::None
                                    : unseen::Variation::Computations;
    if (!isUniform(copy->guard) || llvm::any_of(graph.loops, mayBeLeftEarly) ||
        unseenCode.variationOf(entry) > allowed)
      return false;
  }
  // A function's other callers are bound to be convergent only if it has such a barrier already.
  const Entry &entry = graph.entries[statement.entry];
  if (statement.call < 0 && entry.kind == Entry::Kind::Kernel)
    return true;
  EventRange body = statement.call < 0 ? entry.events : graph.calls[statement.call].events;
  bool isForOthersToo = unseenCode.hasUnseenCaller(
      statement.call < 0 ? *entry.function : *graph.calls[statement.call].callee);
  // With their arguments, a group's barrier may be a smaller one, and a branch may go another way.
  auto holdsForAnyCaller = [&](const Event &barrier) {
    return barrier.call == statement.call && barrier.statement >= 0 &&
           graph.statements[barrier.statement].parent == statement.parent &&
           !llvm::isa_and_present<clang::CXXMemberCallExpr>(barrier.syntax);
  };
  return llvm::any_of(llvm::seq(body.first, body.last), [&](EventId id) {
    return context[id].isBlockBarrier() && context[id].guard == statement.guard &&
           (!isForOthersToo || holdsForAnyCaller(context[id]));
  });
}

/// Whether an update ends its loop without any help from other threads. A count does unless the
/// loop takes it back. So does a swap that expects just what it last found, and then stops.
bool BarrierSafety::endsByItself(EventId update, const Loop &loop) {
  const Event &event = context[update];
  Terms &terms = context.graph.terms;
  if (counts(event.rmw))
    return llvm::none_of(
        context.sharing.aliasesBeside(update, analysis::Among::Writes),
        [&](EventId other) { return other != update && loop.events.contains(other); });
  TermId result = terms.make(Op::Read, update);
  Term expected = terms[terms.unconverted(event.expected)];
  if (event.rmw != RmwKind::CompareAndSwap || expected.op != Op::LoopValue ||
      terms.unconverted(expected.b) != result || event.guard != loop.guard)
    return false;
  return llvm::any_of(loop.exits, [&](TermId exit) {
    Term test = terms[terms[exit].b];
    return test.op == Op::Equal &&
           std::minmax({test.a, test.b}) == std::minmax({result, event.expected});
  });
}

/// Any loop that a strong read can end counts, except one that ends by itself.
bool BarrierSafety::mayBlock(EventId id) {
  const Event &event = context[id];
  if (event.kind != Event::Kind::Access)
    return event.kind == Event::Kind::Unknown ||
           (event.waits() && !event.isBlockBarrier() && event.scope != ThreadScope::Warp);
  if (const handoff::Signal *signal = search.signals.find(id);
      (signal && signal->waits()) || mayWaitThroughMemory(context, id))
    return true;
  return event.isStrong() && event.reads &&
         llvm::any_of(context.flow.loopsAround(id), [&](int index) {
           const Loop &loop = context.graph.loops[index];
           return !endsByItself(id, loop) && llvm::any_of(loop.exits, [&](TermId exit) {
             return context.values.flowsFrom(context.graph.terms.conditionsBeyond(exit, loop.guard),
                                             id);
           });
         });
}

bool BarrierSafety::mayUnblock(EventId id, bool isPeerUnseen) {
  const Event &event = context[id];
  if (event.kind != Event::Kind::Access)
    return event.kind == Event::Kind::Unknown || event.kind == Event::Kind::AsyncIssue ||
           (event.arrives() && !event.isBlockBarrier() && event.scope != ThreadScope::Warp);
  auto blocks = [&](EventId read) { return mayBlock(read); };
  return event.writes && ((isPeerUnseen && event.isStrong()) ||
                          llvm::any_of(context.sharing.aliasesAnywhere(id), blocks));
}

bool BarrierSafety::dependsAlready(EventId signal, EventId wait) {
  if (!context.flow.leads(wait, signal))
    return false;
  return anyLaunch.areOfOneThread(wait, signal) || !context.flow.leadsUnjoined(wait, signal);
}

bool BarrierSafety::mayHoldUpSignal(const Statement &statement, Where where) {
  for (const Statement *copy : copiesOf(statement)) {
    EventId border = where == Where::Before ? copy->events.first : copy->events.last;
    EventRange entry = context.graph.entries[copy->entry].events;
    // In a loop, everything both precedes and follows.
    EventRange repeated{border, border};
    for (const Loop &loop : context.graph.loops)
      if (loop.events.first < copy->events.first && copy->events.last <= loop.events.last)
        repeated = {std::min(repeated.first, loop.events.first),
                    std::max(repeated.last, loop.events.last)};
    if (splitsWarp(context, {entry.first, repeated.last}, {repeated.first, entry.last}) ||
        llvm::any_of(llvm::seq(entry.first, entry.last), [&](EventId id) {
          return mayUseBarrierZero(context.graph.terms, context[id]);
        }))
      return true;
    for (EventId wait : llvm::seq(entry.first, repeated.last)) {
      if (!mayBlock(wait))
        continue;
      const handoff::Signal *own = search.signals.find(wait);
      bool isPeerUnseen =
          !own || llvm::none_of(search.handOffs.writersOf(*own), [&](EventId write) {
            return context[write].entry == context[wait].entry;
          });
      for (EventId signal : llvm::seq(repeated.first, entry.last))
        if (!context.budget.spend() ||
            (mayUnblock(signal, isPeerUnseen) && !dependsAlready(signal, wait)))
          return true;
    }
  }
  return false;
}

} // namespace fencelint::ordering
