#include "checks/rules/tighten/Races.h"

#include "llvm/ADT/STLExtras.h"

namespace fencelint::tighten {
namespace {

class RaceFinder {
public:
  explicit RaceFinder(SignalWords &words) : words(words), context(words.context) {}

  std::vector<Race> find() {
    for (EventId access : words.accesses())
      addStrongRaces(access);
    std::set<unsigned> ordered;
    for (const Event &event : context.graph.events)
      if (mayBeTightened(event) && context.graph.entries[event.entry].kind != Entry::Kind::Host)
        ordered.insert(event.entry);
    for (unsigned entry : ordered)
      addWeakRaces(context.graph.entries[entry].events);
    return std::move(races);
  }

private:
  void addStrongRaces(EventId first) {
    std::vector<EventId> writers = words.writersOf(first);
    if (writers.empty() || words.reachesBeyondSight(first))
      races.push_back({first, unseenAccess});
    if (context[first].writes &&
        (words.readersOf(first).empty() || words.reachesBeyondSight(first)))
      races.push_back({unseenAccess, first});
    for (EventId write : writers)
      if ((canMiss(first, write) || canBeOverwritten(first, write)) && !isPayload(first, write))
        races.push_back({first, write});
  }

  /// A read-modify-write misses nothing: the next one reads from it.
  bool canMiss(EventId read, EventId write) {
    const Event &event = context[read];
    if (!words.isObserved(read) || (event.writes && event.rmw != RmwKind::CompareAndSwap) ||
        llvm::any_of(words.partners(read),
                     [&](EventId other) { return words.isLockAttempt(other); }))
      return false;
    const handoff::Signal *wait = words.signals.find(read);
    return !wait || !wait->waits() || !waitsOut(*wait, write);
  }

  /// Whether a wait goes on until a write that surely ends it, so that missing it leaves no trace.
  bool waitsOut(const handoff::Signal &wait, EventId id) {
    const Event &write = context[id];
    const Loop &loop = context.graph.loops[wait.waitLoop];
    std::optional<int64_t> stored = context.graph.terms.constantOf(write.value);
    if (!stored || (write.rmw != RmwKind::None && write.rmw != RmwKind::Exchange) ||
        loop.exits.size() != 1 || wait.exits.size() != 1)
      return false;
    return llvm::all_of(context.conditions.leaves(wait.exits.front()), [&](auto leaf) {
      std::optional<int64_t> value = context.conditions.valueIf(leaf.first, wait.read, *stored);
      return value && (*value != 0) == leaf.second;
    });
  }

  bool canBeOverwritten(EventId first, EventId second) {
    const Event &write = context[second];
    if (!context[first].writes || write.reads || words.isUncontested(second))
      return false;
    // The last to arrive at a counter sets it back.
    bool counts = llvm::is_contained({RmwKind::Add, RmwKind::Wrap}, context[first].rmw);
    return !(counts && context.graph.terms.constantOf(write.value) == 0 &&
             context[first].address == write.address && words.isGatedBy(first, second));
  }

  /// A store ends a release sequence. If it can open a gate, but does not release all that its
  /// thread has learnt from the word, only seq_cst carries the earlier data across.
  bool breaksChain(EventId store, EventId read) {
    if (context[store].reads || !words.signals.opensAny(store, *words.signals.find(read)))
      return false;
    auto isReleased = [&](EventId point) {
      return context[point].releases && words.leadsTo(point, store);
    };
    auto isBare = [&](EventId look) {
      return words.leadsTo(look, store) && llvm::none_of(words.points(), [&](EventId point) {
               return context[point].acquires && words.isOrPrecedes(look, point) &&
                      words.leadsTo(point, store);
             });
    };
    return llvm::none_of(words.points(), isReleased) ||
           llvm::any_of(words.readersOf(store), isBare);
  }

  /// Whether `second` waits for a signal that is sent after `first`. With `always`, only if every
  /// sender has touched that memory first.
  bool isHandedOver(EventId first, EventId second, bool always) {
    return llvm::any_of(llvm::make_first_range(words.signals.all()), [&](EventId read) {
      if (!context[read].isStrong() || context.isHosts(read) || !words.isGatedBy(read, second))
        return false;
      std::vector<EventId> senders = words.writersOf(read);
      if (llvm::any_of(senders, [&](EventId sender) { return breaksChain(sender, read); }))
        return false;
      auto isPrepared = [&](EventId sender) {
        return words.isLockAttempt(sender) ||
               llvm::any_of(words.partners(second), [&](EventId other) {
                 return context[other].writes && words.leadsTo(other, sender);
               });
      };
      return llvm::any_of(senders, [&](EventId sender) { return words.leadsTo(first, sender); }) &&
             (!always || llvm::all_of(senders, isPrepared));
    });
  }

  /// Old code makes its data volatile, or updates it atomically under a lock.
  bool isPayload(EventId a, EventId b) {
    auto steers = [&](EventId access) {
      return llvm::any_of(words.partners(access),
                          [&](EventId id) { return words.signals.find(id); });
    };
    return !steers(a) && (isHandedOver(a, b, true) || isHandedOver(b, a, true));
  }

  /// Races on plain memory are the program's fault, but those in plain sight are respected.
  void addWeakRaces(EventRange range) {
    std::vector<EventId> accesses;
    for (EventId id = range.first; id < range.last; ++id)
      if (context[id].kind == Event::Kind::Access)
        accesses.push_back(id);
    for (auto [index, a] : llvm::enumerate(accesses)) {
      for (EventId b : llvm::ArrayRef(accesses).drop_front(index + 1)) {
        if ((context[a].isStrong() && context[b].isStrong()) ||
            !(context[a].writes || context[b].writes) || !context.sharing.mayAlias(a, b) ||
            isKeptApart(a, b))
          continue;
        races.push_back({a, b});
        races.push_back({b, a});
      }
    }
  }

  bool isKeptApart(EventId a, EventId b) {
    return isHandedOver(a, b, false) || isHandedOver(b, a, false) ||
           (!context.conflicts.mayMeet(a, b, analysis::Relation::OtherBlock) &&
            (words.hasBarrierBetween(a, b) ||
             !context.conflicts.mayMeet(a, b, analysis::Relation::SameBlock)));
  }

  SignalWords &words;
  analysis::AnalysisContext &context;
  std::vector<Race> races;
};

} // namespace

std::vector<Race> findRaces(SignalWords &words) { return RaceFinder(words).find(); }

} // namespace fencelint::tighten
