#include "checks/analysis/Barriers.h"

#include "llvm/ADT/STLExtras.h"

namespace fencelint::analysis {
namespace {

constexpr Joined fromSurest[] = {Joined::Yes, Joined::Presumed, Joined::Unknown};

/// A release needs the payload's threads to arrive and the signal's to wait; an acquire, the
/// reverse.
bool isNearHalf(const Event &event, Direction towardsSignal) {
  return towardsSignal == Direction::Forward ? event.arrives() : event.waits();
}
bool isFarHalf(const Event &event, Direction towardsSignal) {
  return towardsSignal == Direction::Forward ? event.waits() : event.arrives();
}

bool isForAll(const Event &event) {
  return event.kind == Event::Kind::Barrier && event.scope >= ThreadScope::Block &&
         !event.participants && !event.address;
}

} // namespace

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
    byName.try_emplace({base, offset, warp}, runners.size()).first->second.set(thread);
  }
  for (auto &[key, members] : byName)
    found->second.push_back({key, std::move(members)});
  return found->second;
}

Joined Barriers::compare(const Name &a, const Name &b) {
  if (a.warp != b.warp)
    return Joined::No;
  if (a.base != b.base || values.has(a.base, Divergent))
    return Joined::Unknown;
  if (a.offset == b.offset)
    return Joined::Yes;
  // One iteration's name may be another's.
  return values.has(a.base, ByIteration) ? Joined::Unknown : Joined::No;
}

/// How many times a group has arrived under its name, in the text up to a barrier.
unsigned Barriers::roundOf(EventId barrier, const Group &group) {
  const Event &event = graph.events[barrier];
  unsigned round = 0;
  for (EventId id : barriersOf(event.entry))
    if (const Event &other = graph.events[id];
        id <= barrier && other.arrives() && other.scope == event.scope && budget.spend())
      round += llvm::count_if(groupsOf(other), [&](const Group &earlier) {
        return earlier.name == group.name && earlier.threads.anyCommon(group.threads);
      });
  return round;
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

/// Whether an event's open conditions hold, if the signal runs and `given` does.
bool Barriers::follows(const Event &event, const Event &given, const Event &signal,
                       bool inOtherThread) {
  const Facts &open = threads.openConditionsOf(event);
  auto holdsAt = [&](const Event &other, auto fact) {
    const Facts &known = threads.openConditionsOf(other);
    auto same = known.find(fact.first);
    return same != known.end() && same->second == fact.second;
  };
  return budget.spend(open.size()) && llvm::all_of(open, [&](auto fact) {
           return holdsAt(signal, fact) ||
                  (holdsAt(given, fact) && !(inOtherThread && values.has(fact.first, Divergent)));
         });
}

/// Whether the far group takes part in the meeting that the near one comes to.
Joined Barriers::meet(EventId near, const Group &nearGroup, EventId far, const Group &farGroup,
                      const Event &signal) {
  Joined byName = compare(nearGroup.name, farGroup.name);
  if (byName == Joined::No)
    return byName;
  const Event &nearHalf = graph.events[near];
  const Event &farHalf = graph.events[far];
  // Two arrivals of one thread are two rounds of the barrier.
  if (near != far && nearHalf.arrives() && farHalf.arrives() &&
      nearGroup.threads.anyCommon(farGroup.threads) && byName == Joined::Yes)
    return follows(nearHalf, farHalf, farHalf, false) || follows(farHalf, nearHalf, nearHalf, false)
               ? Joined::No
               : Joined::Unknown;
  if (byName == Joined::Unknown)
    return byName;
  Joined byCount =
      countsAll(nearHalf, ThreadSet(nearGroup.threads) |= farGroup.threads, nearGroup.name);
  // An instruction that needs all who may run it has them, or it would never end.
  bool isSure = (near == far && byCount == Joined::Yes) ||
                (follows(farHalf, nearHalf, signal, /*inOtherThread=*/true) &&
                 (near == far || roundOf(near, nearGroup) == roundOf(far, farGroup)));
  return isSure ? byCount : std::min(byCount, Joined::Unknown);
}

/// Those that meet, by the near half, a thread that is `waiting` at the far one.
ThreadSet Barriers::meeting(EventId near, EventId far, const ThreadSet &waiting,
                            const Event &signal, Joined least) {
  ThreadSet met(waiting.size());
  const std::vector<Group> &nearGroups = groupsOf(graph.events[near]);
  for (const Group &farGroup : groupsOf(graph.events[far]))
    if (farGroup.threads.anyCommon(waiting) && budget.spend(nearGroups.size()))
      for (const Group &nearGroup : nearGroups)
        if (meet(near, nearGroup, far, farGroup, signal) >= least)
          met |= nearGroup.threads;
  return met;
}

/// Whether a thread that runs both comes to `first` first, on the way from payload to signal.
Joined Barriers::precedes(EventId first, EventId second, const Query &query, bool goesRound) const {
  if (query.towardsSignal == Direction::Backward)
    std::swap(first, second);
  if (first < second)
    return Joined::Yes;
  if (first == second || !flow.mayLead(first, second))
    return Joined::No;
  return goesRound ? Joined::Yes : Joined::Unknown;
}

/// Works outwards from the signal, through the barriers of one scope. A block's barriers are run by
/// whole warps, so a warp's adds nothing to them.
const Barriers::Reach &Barriers::reachOf(EventId barrier, const Query &query, Joined least) {
  const Event &signal = graph.events[query.signal];
  ThreadScope scope = graph.events[barrier].scope;
  bool goesRound = precedes(barrier, query.signal, query, false) != Joined::Yes;
  auto key = std::tuple(query.signal, query.towardsSignal, scope, goesRound, least);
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
          precedes(far, next, query, goesRound && next == query.signal) < least)
        continue;
      ThreadSet waiting = ordered;
      waiting &= threads.runnersOf(farHalf).threads;
      if (waiting.reset(inTime[far]).none() || !budget.spend(halves.size()) ||
          (least > Joined::Unknown && !follows(graph.events[next], farHalf, signal, false)))
        continue;
      inTime[far] |= waiting;
      for (EventId near : halves)
        // A barrier for all is on each thread's own way, and needs no relay.
        if (isNearHalf(graph.events[near], query.towardsSignal) && !isForAll(graph.events[near]))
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
  if (event.scope < query.scope || !isNearHalf(event, query.towardsSignal))
    return joined;
  if (isForAll(event))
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
  if (isFarHalf(event, query.towardsSignal))
    joined = meeting(barrier, barrier, threads.runnersOf(signal).threads, signal, least);
  if (ThreadSet(wanted).reset(joined).any())
    if (const Reach &reach = reachOf(barrier, query, least); reach.contains(barrier))
      joined |= reach.at(barrier);
  return joined &= wanted;
}

/// The payload's threads that need a barrier.
ThreadSet Barriers::workersOf(const Query &query) {
  const ThreadSet &leaders = threads.runnersOf(graph.events[query.signal]).threads;
  ThreadSet workers = threads.runnersOf(graph.events[query.payload]).threads;
  if (query.scope == ThreadScope::Warp)
    workers &= warpsOf(leaders);
  return workers.reset(leaders);
}

/// What is left of an answer that goes by which threads run the two, where that is a guess.
Joined Barriers::qualified(Joined answer, const Query &query) {
  bool isGuessed = threads.runnersOf(graph.events[query.signal]).isGuessed ||
                   threads.runnersOf(graph.events[query.payload]).isGuessed;
  return isGuessed ? std::clamp(answer, Joined::Unknown, Joined::Presumed) : answer;
}

Joined Barriers::joinedAt(EventId barrier, const Query &query) {
  const Event &event = graph.events[barrier];
  if (isForAll(event))
    return Joined::Yes;
  if (event.scope < query.scope || !isNearHalf(event, query.towardsSignal))
    return Joined::No;
  ThreadSet workers = workersOf(query);
  const ThreadSet &runners = threads.runnersOf(event).threads;
  if (workers.any() && !workers.anyCommon(runners))
    return Joined::No;
  workers &= runners;
  for (Joined least : fromSurest)
    if (joinedBy(barrier, query, workers, least) == workers)
      return qualified(least, query);
  return qualified(Joined::No, query);
}

Joined Barriers::joinedAnywhere(const Query &query) {
  const Event &payload = graph.events[query.payload];
  const Event &signal = graph.events[query.signal];
  bool goesRound = precedes(query.payload, query.signal, query, false) != Joined::Yes;
  std::vector<EventId> barriers = barriersOf(payload.entry);
  if (query.towardsSignal == Direction::Backward)
    std::ranges::reverse(barriers);
  bool hasPartial = false;
  for (Joined least : fromSurest) {
    ThreadSet left = workersOf(query);
    for (EventId id : barriers) {
      const Event &barrier = graph.events[id];
      if (!budget.spend() || barrier.scope < query.scope ||
          precedes(query.payload, id, query, false) < least ||
          precedes(id, query.signal, query, goesRound) < least ||
          (least > Joined::Unknown && !follows(barrier, payload, signal, false)))
        continue;
      hasPartial |= !isForAll(barrier);
      ThreadSet running = left;
      running &= threads.runnersOf(barrier).threads;
      if (running.any())
        left.reset(joinedBy(id, query, running, least));
      if (left.none())
        return hasPartial ? qualified(least, query) : least;
    }
  }
  return hasPartial ? qualified(Joined::No, query) : Joined::No;
}

} // namespace fencelint::analysis
