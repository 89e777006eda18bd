#include "checks/rules/ordering/StoreThenLoad.h"

#include "llvm/ADT/Sequence.h"

namespace fencelint::ordering {
namespace {

using analysis::Among;

class StoreThenLoad {
public:
  explicit StoreThenLoad(Search &search)
      : search(search), signals(search.signals), context(search.context) {}

  /// Whether a thread writes a word that another goes by, and then may be misled by a load. That
  /// one
  /// stale load is enough, however the other thread reads.
  bool isAt(EventId look, llvm::ArrayRef<EventId> accesses) {
    // Those who take a lock in turn are ordered by its own release and acquire.
    auto takesLock = [&](EventId id) {
      return context[id].writes && signals.find(id) && signals.find(id)->waits();
    };
    auto isHeeded = [&](EventId write) {
      return llvm::any_of(search.aliasesAtOnce(write), [&](EventId theirs) {
        return context[theirs].reads && context.sharing.mayBeWordOf(write, theirs) &&
               !(takesLock(write) && takesLock(theirs)) &&
               (signals.find(theirs) || (!context[theirs].writes && context.values.isUsed(theirs)));
      });
    };
    EventRange events = context.graph.entries[context[look].entry].events;
    return mayPassWhenStale(look) &&
           llvm::any_of(llvm::seq(events.first, events.last), [&](EventId write) {
             const Event &event = context[write];
             return event.writes && (event.isStrong() || llvm::is_contained(accesses, write)) &&
                    event.address != context[look].address && leads(write, look) &&
                    !followsOwnWait(write) && isHeeded(write);
           });
  }

private:
  bool leads(EventId from, EventId to) {
    return context.flow.mayLead(from, to) && context.flow.leads(from, to);
  }

  /// Such a write passes on a turn, as in a ring of flags, and claims nothing.
  bool followsOwnWait(EventId write) {
    return llvm::any_of(context.sharing.aliasesBeside(write), [&](EventId read) {
      const handoff::Signal *wait = signals.find(read);
      return wait && wait->waits() && read < write &&
             context[read].address == context[write].address && leads(read, write);
    });
  }

  bool isUnjoined(EventId from, EventId to) {
    return context.flow.leads(from, to, [&](EventId id) { return context[id].waits(); });
  }

  /// Those that may run while the word is in use, which a store of zero before a first barrier does
  /// not.
  std::vector<EventId> writesTo(EventId look) {
    std::vector<EventId> writes = search.aliasesAtOnce(look, Among::Writes);
    std::erase_if(writes, [&](EventId write) {
      EventRange events = context.graph.entries[context[write].entry].events;
      return !context.sharing.mayBeWordOf(write, look) ||
             (context.graph.terms.constantOf(context[write].value) == 0 &&
              context[write].loop < 0 && signals.in({events.first, write}).empty() &&
              !llvm::any_of(
                  signals.in(events),
                  [&](const handoff::Signal &next) { return isUnjoined(write, next.read); }));
    });
    return writes;
  }

  /// Whether a write looks like a step of a count that only rises.
  bool rises(EventId id) {
    const Event &write = context[id];
    return write.rmw != RmwKind::Subtract && !isBitwise(write.rmw) &&
           (counts(write.rmw) || !context.graph.terms.constantOf(write.value)) &&
           llvm::all_of(context.forms.polynomialOf(write.value),
                        [](const auto &summand) { return summand.second > 0; });
  }

  /// Whether a value is what the thread has already read from a word, or written there.
  bool isOwnView(TermId value, EventId look) {
    const Terms &terms = context.graph.terms;
    return llvm::any_of(context.sharing.aliasesBeside(look), [&](EventId own) {
      return own != look && context[own].address == context[look].address &&
             (context.values.flowsFrom(value, own) ||
              (own < look && terms.unconverted(context[own].value) == terms.unconverted(value)));
    });
  }

  /// Whether a test is known to fail on older values of its word, once a newer one fails it.
  bool awaitsProgress(TermId test, bool truth, const handoff::Signal &signal) {
    std::vector<EventId> writes = writesTo(signal.read);
    if (std::optional<int64_t> atZero = context.conditions.valueIf(test, signal.read, 0)) {
      auto mayClose = [&](EventId write) {
        const Event &event = context[write];
        bool stores = event.rmw == RmwKind::None || event.rmw == RmwKind::Exchange;
        return !signals.opensAny(write, signal) ||
               ((*atZero != 0) == truth && stores && !context.graph.terms.constantOf(event.value));
      };
      // A thread that takes its claim back has written the value that lets others through.
      auto isTakenBack = [&](EventId claim) {
        return llvm::any_of(writes, [&](EventId write) {
          return context[write].address == context[claim].address &&
                 signals.opensAny(write, signal) && leads(claim, write);
        });
      };
      return llvm::none_of(writes, [&](EventId write) {
        return mayClose(write) && ((*atZero != 0) == truth || isTakenBack(write));
      });
    }
    if (!llvm::all_of(writes, [&](EventId write) { return rises(write); }))
      return false;
    Term term = context.graph.terms[test];
    if (term.op == Op::Equal)
      return !truth || !isOwnView(context.values.flowsFrom(term.a, signal.read) ? term.b : term.a,
                                  signal.read);
    return term.op == Op::Less && signals.passesOnMore(test, truth, signal.read);
  }

  /// An update that takes its word sees the latest value, and so does a load that one confirms. One
  /// that only tests bits or a bound is a look like any other.
  bool mayPassWhenStale(EventId look) {
    const handoff::Signal *signal = signals.find(look);
    bool onlyTests = (isBitwise(context[look].rmw) || isExtremum(context[look].rmw)) &&
                     !search.handOffs.isLock(look);
    if (!signal || (context[look].writes && !onlyTests))
      return false;
    auto [entry, isNew] = passesWhenStale.try_emplace(look);
    if (!isNew)
      return entry->second;
    auto isConfirmed = [&](TermId condition) {
      return llvm::any_of(context.sharing.aliasesBeside(look, Among::Writes), [&](EventId update) {
        return update != look && signals.find(update) &&
               context[update].address == context[look].address && leads(look, update) &&
               (signal->waits() || !context.values.flowsFrom(context[update].expected, look) ||
                context.values.flowsFrom(condition, update));
      });
    };
    for (TermId condition : signals.conditionsOf(*signal))
      for (auto [test, truth] : context.conditions.leaves(condition))
        entry->second |= context.values.flowsFrom(test, look) && !isConfirmed(condition) &&
                         !awaitsProgress(test, truth, *signal);
    return entry->second;
  }

  Search &search;
  handoff::Signals &signals;
  analysis::AnalysisContext &context;
  std::map<EventId, bool> passesWhenStale;
};

} // namespace

bool mayNeedTotalOrder(Search &search, llvm::ArrayRef<EventId> accesses) {
  StoreThenLoad pattern(search);
  return llvm::any_of(accesses, [&](EventId look) { return pattern.isAt(look, accesses); });
}

} // namespace fencelint::ordering
