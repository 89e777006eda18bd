#include "checks/analysis/Barriers.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

namespace fencelint::analysis {
namespace {

constexpr size_t stepsToEvaluate = 8000;
constexpr Joined fromSurest[] = {Joined::Yes, Joined::Presumed, Joined::Unknown};

/// A release needs the payload's threads to arrive and the signal's to wait; an acquire, the
/// reverse.
bool isNearHalf(const Event &event, Direction towardsSignal) {
  return towardsSignal == Direction::Forward ? event.arrives() : event.waits();
}
bool isFarHalf(const Event &event, Direction towardsSignal) {
  return towardsSignal == Direction::Forward ? event.waits() : event.arrives();
}

} // namespace

bool Barriers::isForAll(const Event &barrier, const Event &signal) {
  return barrier.kind == Event::Kind::Barrier && barrier.scope >= ThreadScope::Block &&
         !barrier.participants && !barrier.address && !threads.hasMoreThreads(signal, barrier);
}

const std::vector<EventId> &Barriers::barriersOf(unsigned entry) {
  auto [found, isNew] = byEntry.try_emplace(entry);
  EventRange events = graph.entries[entry].events;
  for (EventId id = events.first; isNew && id < events.last; ++id)
    if (graph.events[id].arrives() || graph.events[id].waits())
      found->second.push_back(id);
  return found->second;
}

const std::vector<Barriers::Group> &Barriers::groupsOf(const Event &barrier) {
  auto [found, isNew] = groups.try_emplace(
      {barrier.entry, barrier.guard, barrier.barrier, barrier.participants, barrier.scope});
  if (!isNew)
    return found->second;
  bool isOfWarp = barrier.scope == ThreadScope::Warp;
  bool hasMask = isOfWarp && barrier.participants;
  TermId name = hasMask ? barrier.participants : barrier.barrier;
  Polynomial shared = name ? polynomials.of(name) : Polynomial();
  Polynomial own;
  for (const auto &[monomial, coefficient] : Polynomial(shared))
    if (monomial.empty() ||
        llvm::any_of(monomial, [&](TermId atom) { return values.has(atom, Divergent); })) {
      own.add(monomial, coefficient);
      shared.erase(monomial);
    }
  std::vector<int64_t> offsets = threads.evaluate(own.toTerm(graph.terms), barrier.entry);
  TermId base = offsets.empty() ? name : shared.toTerm(graph.terms);
  const ThreadSet &runners = threads.runnersOf(barrier).threads;
  offsets.resize(runners.size());
  budget.spend(runners.size());

  std::map<Name, ThreadSet> byName;
  for (unsigned thread : runners.set_bits()) {
    auto offset = static_cast<uint32_t>(offsets[thread]);
    if (hasMask && graph.terms.constantOf(base) && !(offset >> (thread % warpSize) & 1))
      continue;
    unsigned warp = isOfWarp ? thread / warpSize : 0;
    byName.try_emplace({warp, base, offset}, runners.size()).first->second.set(thread);
  }
  for (auto &[key, members] : byName)
    found->second.push_back({key, std::move(members)});
  return found->second;
}

/// For two groups of one warp, if the barrier is a warp's.
Joined Barriers::compare(const Name &a, const Name &b, const Event &barrier) {
  // Two loops' counters are taken to be equal.
  auto agreeAt = [&](int64_t round) {
    return threads.evaluate(a.base, barrier.entry, round) ==
           threads.evaluate(b.base, barrier.entry, round);
  };
  auto isOfLoop = [&](const Name &name) { return values.traits(name.base) == ByIteration; };
  if (a.base != b.base)
    return isOfLoop(a) && isOfLoop(b) && a.offset == b.offset && budget.spend(stepsToEvaluate) &&
                   llvm::all_of(llvm::seq(4), agreeAt)
               ? Joined::Presumed
               : Joined::Unknown;
  // A vote, or the hardware's own list of active lanes, is the usual way to name all who come.
  if (values.has(a.base, Divergent))
    return barrier.scope == ThreadScope::Warp &&
                   llvm::is_contained({Op::Spread, Op::Unknown},
                                      graph.terms[graph.terms.unconverted(a.base)].op)
               ? Joined::Presumed
               : Joined::Unknown;
  if (a.offset == b.offset)
    return Joined::Yes;
  // One iteration's name may be another's.
  return values.has(a.base, ByIteration) ? Joined::Unknown : Joined::No;
}

/// How many times a group has arrived under its name, in the text up to a barrier.
unsigned Barriers::roundOf(EventId barrier, const Group &group) {
  const Event &event = graph.events[barrier];
  auto key = std::pair(barrier, &group);
  if (auto known = rounds.find(key); known != rounds.end())
    return known->second;
  unsigned round = 0;
  for (EventId id : barriersOf(event.entry))
    if (const Event &other = graph.events[id];
        id <= barrier && other.arrives() && other.scope == event.scope && budget.spend())
      round += llvm::count_if(groupsOf(other), [&](const Group &earlier) {
        return earlier.name == group.name && earlier.threads.anyCommon(group.threads);
      });
  return budget.isSpent() ? round : rounds[key] = round;
}

/// If more threads come than a barrier counts, it lets them go in batches.
Joined Barriers::countsAll(const Event &barrier, const ThreadSet &coming, const Name &name) {
  if (barrier.scope != ThreadScope::Block || !barrier.participants)
    return Joined::Yes;
  std::optional<int64_t> count = graph.terms.constantOf(barrier.participants);
  if (count && std::cmp_less_equal(coming.count(), *count))
    return Joined::Yes;
  bool isLaunched =
      shapes.of(barrier.entry).extentOf({.op = Op::BlockSize, .value = allDimensions}).isLaunched;
  return count && isLaunched && threads.knowsRunnersOf(barrier) && !values.has(name.base, Divergent)
             ? Joined::No
             : Joined::Presumed;
}

/// Whether a thread passes an event's open conditions, if it runs `own` and some thread of its
/// block runs `others`. Of those that the block agrees on, it passes any that `isTrusted` accepts.
bool Barriers::follows(const Event &event, const Event &own, const Event &others,
                       llvm::function_ref<bool(TermId)> isTrusted) {
  const Facts &open = threads.openConditionsOf(event);
  return budget.spend(open.size()) && llvm::all_of(open, [&](auto fact) {
           return holds(fact, threads.openConditionsOf(own)) ||
                  (!values.has(fact.first, Divergent) &&
                   ((isTrusted && isTrusted(fact.first)) ||
                    holds(fact, threads.openConditionsOf(others))));
         });
}

/// Whether the far group takes part in the meeting that the near one comes to.
Joined Barriers::meet(EventId near, const Group &nearGroup, EventId far, const Group &farGroup,
                      const Event &signal) {
  Joined byName = compare(nearGroup.name, farGroup.name, graph.events[near]);
  if (byName <= Joined::Unknown)
    return byName;
  const Event &nearHalf = graph.events[near];
  const Event &farHalf = graph.events[far];
  // Two arrivals of one thread are two rounds of the barrier.
  if (near != far && nearHalf.arrives() && farHalf.arrives() &&
      nearGroup.threads.anyCommon(farGroup.threads))
    return follows(nearHalf, farHalf, farHalf) || follows(farHalf, nearHalf, nearHalf)
               ? Joined::No
               : Joined::Unknown;

  Joined byCount =
      countsAll(nearHalf, ThreadSet(nearGroup.threads) |= farGroup.threads, nearGroup.name);
  // An instruction that needs all who may run it has them, or it would never end.
  if (near == far && byCount == Joined::Yes)
    return byName;
  // Two loops with one bound are taken to go round in step.
  auto isSharedBound = [&](TermId condition) {
    return nearHalf.loop != farHalf.loop && graph.terms[condition].op == Op::Less &&
           values.has(condition, ByIteration) &&
           llvm::any_of(threads.openConditionsOf(nearHalf), [&](auto fact) {
             return graph.terms[fact.first].op == Op::Less &&
                    graph.terms[fact.first].b == graph.terms[condition].b;
           });
  };
  bool isSure = follows(farHalf, signal, nearHalf, isSharedBound) &&
                (near == far || ((nearHalf.loop < 0) == (farHalf.loop < 0) &&
                                 roundOf(near, nearGroup) == roundOf(far, farGroup)));

  Joined byRound = nearHalf.loop == farHalf.loop ? Joined::Yes : Joined::Presumed;
  return std::min({byName, byCount, isSure ? byRound : Joined::Unknown});
}

/// Those that meet, by the near half, a thread that is `waiting` at the far one.
ThreadSet Barriers::meeting(EventId near, EventId far, const ThreadSet &waiting,
                            const Event &signal, Joined least) {
  ThreadSet met(waiting.size());
  // A warp that runs two of its own barriers does so one after the other.
  if (const Event &half = graph.events[near];
      near != far && half.scope == ThreadScope::Warp && half.guard == graph.events[far].guard)
    return met;
  const std::vector<Group> &nearGroups = groupsOf(graph.events[near]);
  for (const Group &farGroup : groupsOf(graph.events[far]))
    if (budget.spend() && farGroup.threads.anyCommon(waiting))
      for (const Group &nearGroup :
           std::ranges::equal_range(nearGroups, farGroup.name.warp, {},
                                    [](const Group &group) { return group.name.warp; }))
        if (budget.spend() && meet(near, nearGroup, far, farGroup, signal) >= least)
          met |= nearGroup.threads;
  return met;
}

/// Whether a thread that runs both comes to `first` first, on the way from payload to signal.
Joined Barriers::precedes(EventId first, EventId second, const Query &query, bool goesRound) const {
  if (query.towardsSignal == Direction::Backward)
    std::swap(first, second);
  if (first < second)
    return Joined::Yes;
  if (first == second || query.staysInRound || !flow.mayLead(first, second))
    return Joined::No;
  return goesRound ? Joined::Yes : Joined::Unknown;
}

/// Whether the way from the payload to the signal leads into a loop's next round.
bool Barriers::goesRound(const Query &query) const {
  return precedes(query.payload, query.signal, query, false) == Joined::Unknown;
}

/// Works outwards from the signal, through the barriers of one scope. A block's barriers are run by
/// whole warps, so a warp's adds nothing to them.
const Barriers::Reach &Barriers::reachOf(ThreadScope scope, const Query &query, Joined least) {
  const Event &signal = graph.events[query.signal];
  auto key = std::tuple(query.signal, query.towardsSignal, scope, goesRound(query),
                        query.staysInRound, least);
  if (auto known = reaches.find(key); known != reaches.end())
    return known->second;

  std::vector<EventId> halves;
  llvm::copy_if(barriersOf(signal.entry), std::back_inserter(halves), [&](EventId id) {
    return graph.events[id].scope == scope && !graph.events[id].address;
  });
  Reach reach;
  std::map<EventId, ThreadSet> inTime; // By far half.
  std::deque<std::pair<EventId, ThreadSet>> work{{query.signal, threads.runnersOf(signal).threads}};
  for (; !work.empty() && budget.spend(halves.size()); work.pop_front())
    for (EventId far : halves) {
      const auto &[next, ordered] = work.front();
      const Event &farHalf = graph.events[far];
      if (!isFarHalf(farHalf, query.towardsSignal) ||
          precedes(far, next, query, goesRound(query) && next == query.signal) < least)
        continue;
      ThreadSet waiting = ordered;
      waiting &= threads.runnersOf(farHalf).threads;
      if (waiting.reset(inTime[far]).none() || !budget.spend(halves.size()) ||
          (least > Joined::Unknown && next != query.signal &&
           !follows(graph.events[next], farHalf, signal)))
        continue;
      inTime[far] |= waiting;
      for (EventId near : halves)
        // A barrier for all is on each thread's own way, and needs no relay.
        if (isNearHalf(graph.events[near], query.towardsSignal) &&
            !isForAll(graph.events[near], signal))
          if (ThreadSet met = meeting(near, far, waiting, signal, least);
              met.reset(reach[near]).any()) {
            reach[near] |= met;
            work.emplace_back(near, std::move(met));
          }
    }
  static const Reach nothing;
  return budget.isSpent() ? nothing : reaches[key] = std::move(reach);
}

/// Those of `wanted` that a barrier joins to a signalling thread, if they run it.
ThreadSet Barriers::joinedBy(EventId barrier, const Query &query, const ThreadSet &wanted,
                             Joined least) {
  const Event &event = graph.events[barrier];
  const Event &signal = graph.events[query.signal];
  ThreadSet joined(wanted.size());
  if (!isNearHalf(event, query.towardsSignal))
    return joined;
  bool isInTime = precedes(barrier, query.signal, query, goesRound(query)) >= least;
  if (isForAll(event, signal) && isInTime)
    return wanted;
  // Who takes part in an mbarrier is not worked out.
  if (event.address) {
    auto isOtherHalf = [&](EventId id) {
      const Event &other = graph.events[id];
      return budget.spend() && other.address && isFarHalf(other, query.towardsSignal) &&
             precedes(id, query.signal, query, true) == Joined::Yes;
    };
    return least <= Joined::Presumed && llvm::any_of(barriersOf(event.entry), isOtherHalf) ? wanted
                                                                                           : joined;
  }
  // Most barriers join the two by themselves, which takes no search.
  if (isInTime && isFarHalf(event, query.towardsSignal))
    joined = meeting(barrier, barrier, threads.runnersOf(signal).threads, signal, least);
  if (ThreadSet(wanted).reset(joined).any())
    if (const Reach &reach = reachOf(event.scope, query, least); reach.contains(barrier))
      joined |= reach.at(barrier);
  return joined &= wanted;
}

ThreadSet Barriers::threadsOf(const Query &query) {
  ThreadSet all = threads.runnersOf(graph.events[query.payload]).threads;
  ThreadSet besideLeaders = warpsOf(threads.runnersOf(graph.events[query.signal]).threads);
  // A block of unknown size may be just those warps, unless the payload's threads are all
  // elsewhere.
  if (query.scope == ThreadScope::Warp && all.anyCommon(besideLeaders))
    all &= besideLeaders;
  return all;
}

/// What is left of an answer that goes by which threads run the two, where that is a guess.
Joined Barriers::qualified(Joined answer, const Query &query) {
  bool isGuessed = threads.runnersOf(graph.events[query.signal]).isGuessed ||
                   threads.runnersOf(graph.events[query.payload]).isGuessed;
  return isGuessed ? std::clamp(answer, Joined::Unknown, Joined::Presumed) : answer;
}

Joined Barriers::joinedAt(EventId barrier, const Query &query) {
  const Event &event = graph.events[barrier];
  if (isForAll(event, graph.events[query.signal]))
    return Joined::Yes;
  if (event.scope < query.scope || !isNearHalf(event, query.towardsSignal))
    return Joined::No;
  ThreadSet workers = threadsOf(query);
  workers.reset(threads.runnersOf(graph.events[query.signal]).threads);
  const ThreadSet &runners = threads.runnersOf(event).threads;
  if (workers.any() && !workers.anyCommon(runners))
    return Joined::No;
  workers &= runners;
  for (Joined least : fromSurest)
    if (joinedBy(barrier, query, workers, least) == workers)
      return qualified(least, query);
  return qualified(Joined::No, query);
}

ThreadSet Barriers::orderedThreads(const Query &query, Joined least) {
  const Event &payload = graph.events[query.payload];
  const Event &signal = graph.events[query.signal];
  const ThreadSet &leaders = threads.runnersOf(signal).threads;
  ThreadSet left = threadsOf(query);
  if (precedes(query.payload, query.signal, query, true) == Joined::Yes)
    left.reset(leaders);
  ThreadSet besideLeaders = warpsOf(leaders);
  for (EventId id : barriersOf(payload.entry)) {
    const Event &barrier = graph.events[id];
    if (left.none() || !budget.spend())
      break;
    if (precedes(query.payload, id, query, query.trustsBranches && goesRound(query)) < least)
      continue;
    ThreadSet running = left;
    running &= threads.runnersOf(barrier).threads;
    if (barrier.scope == ThreadScope::Warp)
      running &= besideLeaders;
    if (running.any() &&
        (least == Joined::Unknown ||
         follows(barrier, payload, signal, [&](TermId) { return query.trustsBranches; })))
      left.reset(joinedBy(id, query, running, least));
  }
  return threadsOf(query).reset(left);
}

Joined Barriers::joinedAnywhere(const Query &query) {
  for (Joined least : fromSurest)
    if (orderedThreads(query, least) == threadsOf(query))
      return qualified(least, query);
  return llvm::all_of(barriersOf(graph.events[query.signal].entry),
                      [&](EventId id) { return joinedAt(id, query) != Joined::Unknown; })
             ? Joined::No
             : qualified(Joined::No, query);
}

} // namespace fencelint::analysis
