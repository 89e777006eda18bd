// fencelint-counter-reset: a counter or a flag that is reset while others may still use it.

#include "checks/rules/ordering/Search.h"

#include "llvm/ADT/Sequence.h"

namespace fencelint::ordering::counterReset {
namespace {

using analysis::Among;
using analysis::Relation;
using handoff::Signal;

Wording wordPolled(const Fault &, const Event &) {
  return {"this word is reset while other threads may still poll it, and they then wait for ever",
          "reset it once all have left, as a second count or a barrier shows, or let it count on"};
}

Wording wordAdded(const Fault &, const Event &) {
  return {
      "this counter is reset while other blocks may add to it, so their additions can be lost",
      "reset it before the launch, or where a ticket or a grid barrier shows that no block adds"};
}

Wording wordLate(const Fault &, const Event &) {
  return {"this counter is reset after its barrier has opened, so an arrival at the next one can "
          "be lost",
          "reset it before the write that lets the others go on"};
}

constexpr FaultKind whilePolled{counterResetCheck, FaultKind::Proof::None, wordPolled, nullptr};
constexpr FaultKind whileAdded{counterResetCheck, FaultKind::Proof::None, wordAdded, nullptr};
constexpr FaultKind afterOpening{counterResetCheck, FaultKind::Proof::None, wordLate, nullptr};

class Reset {
public:
  Reset(Search &search, EventId reset)
      : search(search), context(search.context), signals(search.signals), reset(reset),
        events(context.graph.entries[context[reset].entry].events) {}

  void examine() {
    for (EventId other : context.sharing.aliasesBeside(reset, Among::Strong)) {
      if (!context.budget.spend() || other == reset || !isSameWord(other))
        continue;
      const Signal *wait = signals.find(other);
      if (wait && wait->waits()
              ? strands(*wait)
              : counts(context[other].rmw) && (losesAddition(other) || followsOpening(other)))
        return;
    }
  }

private:
  bool isSameWord(EventId other) {
    const analysis::Location &own = context.locations.of(context[reset]);
    const analysis::Location &theirs = context.locations.of(context[other]);
    return own.places == theirs.places && own.offset == theirs.offset;
  }

  bool report(const FaultKind &kind, EventId other, Relation relation) {
    analysis::Conflict conflict = context.conflicts.between(reset, other, relation);
    if (conflict.answer != analysis::Conflict::Answer::Yes)
      return false;
    search.report(kind, Fault{.event = reset, .partner = other, .conflict = conflict});
    return true;
  }

  /// Whether an event may hold a thread until others, from all of a scope, have come.
  bool mayJoin(EventId id, ThreadScope scope) const {
    const Event &event = context[id];
    return event.kind == Event::Kind::Unknown || (event.waits() && event.scope >= scope);
  }

  /// Whether the reset waits for a write that the pollers make only after their wait.
  bool awaitsDeparture(const Signal &wait) {
    return llvm::any_of(signals.in(events), [&](const Signal &later) {
      if (later.read == wait.read || !context.budget.spend() ||
          !context.flow.mayLead(later.read, reset) || !signals.gate(later, reset))
        return false;
      const std::vector<EventId> &writers = search.handOffs.writersOf(later);
      return later.read > wait.read || writers.empty() || llvm::any_of(writers, [&](EventId write) {
               return write != reset && (write > wait.read || !events.contains(write));
             });
    });
  }

  /// At a turnstile each block waits for a value of its own, and the last comes after all the
  /// others.
  bool takesTurns(const Signal &wait) {
    const Terms &terms = context.graph.terms;
    return llvm::any_of(
        context.conditions.leaves(signals.gateAfter(wait).condition), [&](auto leaf) {
          return llvm::any_of(
              std::array{terms[leaf.first].a, terms[leaf.first].b}, [&](TermId side) {
                return !context.values.flowsFrom(side, wait.read) &&
                       context.values.has(side, analysis::ByBlock | analysis::Divergent |
                                                    analysis::ByMemory);
              });
        });
  }

  bool strands(const Signal &wait) {
    if (context[wait.read].writes || signals.opensAny(reset, wait) || signals.isOpenAtZero(wait) ||
        reset < wait.read || awaitsDeparture(wait))
      return false;
    auto isOpen = [&](ThreadScope scope) {
      return context.flow.leads(wait.read, reset, [&](EventId id) { return mayJoin(id, scope); });
    };
    // With no launch in sight, only the code can show that several threads poll.
    bool isBarrier = llvm::any_of(search.handOffs.writersOf(wait), [&](EventId write) {
      return counts(context[write].rmw) && write < wait.read &&
             context.flow.leads(write, wait.read);
    });
    TermId picksResetter = context.graph.terms.conditionsBeyond(
        context[reset].guard,
        context.graph.terms.commonGuard(context[reset].guard, context[wait.read].guard));

    bool byBlocks =
        isBarrier || (!takesTurns(wait) && (context.shapes.isLaunched(context[reset].entry) ||
                                            context.values.has(picksResetter, analysis::ByBlock)));
    bool byThreads =
        context.threads.barrierBetween(context[wait.read], context[reset]) == ThreadScope::Block;
    return (byBlocks && isOpen(ThreadScope::Cluster) &&
            report(whilePolled, wait.read, Relation::OtherBlock)) ||
           (byThreads && isOpen(ThreadScope::Block) &&
            report(whilePolled, wait.read, Relation::SameBlock));
  }

  /// Any signal before the later of the two may be what keeps them apart.
  bool losesAddition(EventId addition) {
    auto [first, last] = std::minmax(reset, addition);
    if (context.values.has(context[reset].address, analysis::ByMemory | analysis::ByIteration) ||
        context.shapes.hasManyBlocks(context[reset].entry) != true ||
        llvm::any_of(signals.in({events.first, last}), [&](const Signal &signal) {
          return signal.waits() || signals.gate(signal, last);
        }))
      return false;
    // A condition on an argument or a size may be just what rules the additions out.
    analysis::Facts ofAddition = context.conditions.facts(context[addition].guard);
    return llvm::all_of(context.conditions.facts(context[reset].guard),
                        [&](auto fact) {
                          return llvm::is_contained(ofAddition, fact) ||
                                 (context.values.has(fact.first,
                                                     analysis::ByBlock | analysis::ByThreadIndex) &&
                                  !context.values.has(fact.first, analysis::ByMemory));
                        }) &&
           context.flow.leads(first, last,
                              [&](EventId id) { return mayJoin(id, ThreadScope::Cluster); }) &&
           report(whileAdded, addition, Relation::OtherBlock);
  }

  /// Whether the last to arrive lets the others go on to their next arrival before it resets.
  bool followsOpening(EventId addition) {
    const Signal *ticket = signals.find(addition);
    if (!ticket || addition > reset || !signals.gate(*ticket, reset))
      return false;
    for (EventId opening : llvm::seq(addition + 1, reset)) {
      if (!context[opening].writes || !context[opening].isStrong() || isSameWord(opening) ||
          !signals.gate(*ticket, opening) || !context.flow.leads(opening, reset))
        continue;
      for (const Signal *wait : search.handOffs.readersOf(opening))
        for (EventId next : context.sharing.aliasesBeside(reset, Among::Strong))
          if (wait->waits() && wait->read > addition && counts(context[next].rmw) &&
              isSameWord(next) && context.flow.mayLead(wait->read, next) &&
              context.flow.leads(wait->read, next,
                                 [&](EventId id) {
                                   const Signal *other = signals.find(id);
                                   return mayJoin(id, ThreadScope::Cluster) ||
                                          (other && other->waits() &&
                                           context[id].syntax != context[wait->read].syntax);
                                 }) &&
              report(afterOpening, next, Relation::OtherBlock))
            return true;
    }
    return false;
  }

  Search &search;
  analysis::AnalysisContext &context;
  handoff::Signals &signals;
  EventId reset;
  EventRange events;
};

} // namespace

void examine(Search &search, EventId access) {
  const Event &event = search.context[access];
  if (event.writes && (event.rmw == RmwKind::None || event.rmw == RmwKind::Exchange) &&
      search.context.graph.terms.constantOf(event.value) == 0 && !search.signals.find(access) &&
      !search.context.isHosts(access))
    Reset(search, access).examine();
}

} // namespace fencelint::ordering::counterReset
