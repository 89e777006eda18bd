#include "checks/analysis/Threads.h"

#include "checks/ir/Evaluator.h"

namespace fencelint::analysis {

namespace {

void addWarpsOf(const llvm::BitVector &lanes, llvm::BitVector &threads) {
  for (unsigned thread : lanes.set_bits()) {
    unsigned first = thread / warpSize * warpSize;
    threads.set(first, std::min<unsigned>(first + warpSize, threads.size()));
  }
}

} // namespace

std::array<int64_t, 3> Threads::sampleBlock(unsigned entry) const {
  const auto &[x, y, z] = shapes.of(entry).block;
  auto sample = [](const Extent &extent, int64_t size) {
    return extent.isLaunched ? extent.most : std::min(extent.most, size);
  };
  // A row is longer than a warp, so that the one is not taken for the other.
  return {sample(x, y.most == 1 && z.most == 1 ? 1024 : 2 * warpSize),
          sample(y, z.most == 1 ? 32 : 8), sample(z, 4)};
}

std::vector<int64_t> Threads::evaluate(TermId term, unsigned entry,
                                       std::optional<int64_t> uniform) {
  Evaluator evaluator(graph.terms, term);
  if (llvm::any_of(evaluator.leaves(), [&](TermId leaf) {
        Op op = graph.terms[leaf].op;
        return op != Op::ThreadIndex && op != Op::BlockSize &&
               (!uniform || values.has(leaf, ByThreadIndex));
      }))
    return {};
  auto [x, y, z] = sampleBlock(entry);
  std::array<int64_t, 4> size{x, y, z, x * y * z};
  std::vector<int64_t> results;
  for (int64_t rank = 0; rank < size.back(); ++rank) {
    std::array<int64_t, 4> index{rank % x, rank / x % y, rank / (x * y), rank};
    evaluator.run([&](const Term &leaf) {
      if (leaf.op == Op::ThreadIndex || leaf.op == Op::BlockSize)
        return (leaf.op == Op::ThreadIndex ? index : size)[leaf.value];
      return leaf.op == Op::BlockIndex ? 0 : uniform.value_or(0);
    });
    results.push_back(evaluator[term]);
  }
  return results;
}

/// Empty if the condition picks no threads that can be named.
const Threads::Set &Threads::passing(TermId condition, bool truth, unsigned entry) {
  auto [found, isNew] = byCondition.try_emplace({condition, truth, sampleBlock(entry)});
  Set &threads = found->second;
  if (!isNew)
    return threads;
  // An equation picks as many threads whatever it asks for, so any value that some thread has will
  // do. A bound that is not known may let all pass.
  bool picks = truth && graph.terms[condition].op == Op::Equal;
  for (int64_t uniform : {1, 0, 2, 64}) {
    threads.clear();
    for (int64_t value : evaluate(condition, entry, picks ? std::optional(uniform) : std::nullopt))
      threads.push_back((value != 0) == truth);
    if (threads.any() || !picks)
      break;
  }
  return threads;
}

const Threads::Set &Threads::runnersOf(const Event &event) {
  auto [found, isNew] = byGuard.try_emplace({event.entry, event.guard});
  Set &threads = found->second;
  if (!isNew)
    return threads;
  auto [x, y, z] = sampleBlock(event.entry);
  threads.resize(x * y * z, true);
  if (values.has(event.guard, ByThreadIndex | ByMemory))
    for (auto [condition, truth] : conditions.facts(event.guard))
      if (values.has(condition, ByThreadIndex))
        if (const Set &some = passing(condition, truth, event.entry); some.anyCommon(threads))
          threads &= some;
  return threads;
}

bool Threads::knowsRunnersOf(const Event &event) {
  return llvm::all_of(conditions.facts(event.guard), [&](auto fact) {
    return !values.has(fact.first, Divergent) ||
           !evaluate(fact.first, event.entry, std::nullopt).empty();
  });
}

bool Threads::mayStandForOthers(const Event &signal, const Event &payload) {
  auto picksUnknown = [&](const Event &event, const Event &other, bool onlyByEquation) {
    Facts shared = conditions.facts(other.guard);
    return llvm::any_of(conditions.facts(event.guard), [&](auto fact) {
      auto [condition, truth] = fact;
      Op op = graph.terms[condition].op;
      // A loop's end picks no leader, and a test of data alone picks work and not threads.
      return !llvm::is_contained(shared, fact) && values.has(condition, Divergent) &&
             !values.has(condition, ByStrongRead) &&
             (op == Op::Equal && truth
                  ? values.has(condition, ByThreadIndex)
                  : !onlyByEquation && !values.has(condition, ByMemory) &&
                        (op != Op::Less || !values.has(condition, ByIteration))) &&
             evaluate(condition, event.entry, std::nullopt).empty();
    });
  };
  return signal.entry == payload.entry && runnersOf(signal).size() > 1 &&
         (picksUnknown(signal, payload, /*onlyByEquation=*/false) ||
          (isByLeaders(signal) && picksUnknown(payload, signal, /*onlyByEquation=*/true)));
}

bool Threads::isCoveredBy(const Event &event, llvm::ArrayRef<EventId> others) {
  Set left = runnersOf(event);
  for (EventId other : others)
    if (knowsRunnersOf(graph.events[other]))
      left.reset(runnersOf(graph.events[other]));
  return left.none();
}

bool Threads::isByLeaders(const Event &event) {
  return runnersOf(event).count() * 2 <= runnersOf(event).size();
}

bool Threads::isByNeighbours(const Event &event) {
  Set next = runnersOf(event);
  return (next >>= 1).anyCommon(runnersOf(event));
}

std::optional<ThreadScope> Threads::barrierBetween(const Event &payload, const Event &signal) {
  if (payload.entry != signal.entry || !isByLeaders(signal))
    return std::nullopt;
  const Set &leaders = runnersOf(signal);
  Set others = runnersOf(payload);
  if (others.reset(leaders).none())
    return std::nullopt;
  for (unsigned first = 0; first < others.size(); first += warpSize) {
    unsigned last = std::min<unsigned>(first + warpSize, others.size());
    if (others.find_first_in(first, last) >= 0 && leaders.find_first_in(first, last) < 0)
      return ThreadScope::Block;
  }
  return ThreadScope::Warp;
}

bool Threads::signalsForOthers(const Event &signal) {
  if (!isByLeaders(signal))
    return false;
  auto [found, isNew] = accessors.try_emplace(signal.entry);
  EventRange events = graph.entries[signal.entry].events;
  for (EventId id = events.first; isNew && id < events.last; ++id)
    if (graph.events[id].kind == Event::Kind::Access)
      found->second |= runnersOf(graph.events[id]);
  return Set(found->second).reset(runnersOf(signal)).any();
}

bool Threads::mayShareRunner(const Event &a, const Event &b) {
  return runnersOf(a).anyCommon(runnersOf(b)) || !knowsRunnersOf(a) || !knowsRunnersOf(b);
}

std::optional<Threads::Set> Threads::groupedWith(const Event &barrier, const Set &others) {
  auto ofEach = [&](TermId term, int64_t otherwise) {
    return term ? evaluate(term, barrier.entry, std::nullopt)
                : std::vector(others.size(), otherwise);
  };
  bool isOfWarp = barrier.scope == ThreadScope::Warp;
  std::vector<int64_t> names = ofEach(barrier.barrier, 0);
  std::vector<int64_t> masks = ofEach(isOfWarp ? barrier.participants : 0, -1);
  if (names.empty() || masks.empty() || !knowsRunnersOf(barrier))
    return std::nullopt;
  auto groupOf = [&](unsigned thread) {
    return std::pair(names[thread], isOfWarp ? thread / warpSize : 0);
  };
  std::map<std::pair<int64_t, int64_t>, uint32_t> lanes;
  for (unsigned thread : others.set_bits())
    lanes[groupOf(thread)] |= 1U << (thread % warpSize);
  Set grouped(others.size());
  for (unsigned thread : runnersOf(barrier).set_bits())
    grouped[thread] = (masks[thread] & lanes[groupOf(thread)]) != 0;
  return grouped;
}

bool Threads::mayGroup(const Event &barrier, const Event &payload, const Set &others) {
  std::optional<Set> grouped = groupedWith(barrier, others);
  Set workers = runnersOf(payload);
  workers &= runnersOf(barrier);
  return !grouped || workers.reset(*grouped).none();
}

Threads::Set Threads::meetingByName(const Event &barrier, llvm::ArrayRef<EventId> halves,
                                    const Set &others) {
  auto namesOf = [&](const Event &half) {
    return half.barrier ? evaluate(half.barrier, half.entry, std::nullopt)
                        : std::vector<int64_t>(others.size());
  };
  std::set<int64_t> used;
  for (EventId id : halves) {
    const Event &half = graph.events[id];
    // Two instructions that one thread runs are two rounds of the barrier.
    if (half.scope == ThreadScope::Warp || !runnersOf(half).anyCommon(others) ||
        (&half != &barrier && knowsRunnersOf(half) && knowsRunnersOf(barrier) &&
         runnersOf(half).anyCommon(runnersOf(barrier))))
      continue;
    std::vector<int64_t> names = namesOf(half);
    if (names.empty())
      return runnersOf(barrier);
    for (unsigned thread : runnersOf(half).set_bits())
      if (others[thread])
        used.insert(names[thread]);
  }
  std::vector<int64_t> names = namesOf(barrier);
  Set meeting(others.size());
  for (unsigned thread : runnersOf(barrier).set_bits())
    meeting[thread] = names.empty() ? !used.empty() : used.contains(names[thread]);
  return meeting;
}

bool Threads::mayRelay(const Event &first, llvm::ArrayRef<EventId> others, const Event &payload,
                       const Event &signal) {
  Set reached = runnersOf(signal);
  for (EventId id : others) {
    const Event &barrier = graph.events[id];
    Set present = reached;
    if (barrier.scope != ThreadScope::Warp)
      reached |= meetingByName(barrier, others, reached);
    else if (std::optional<Set> grouped = groupedWith(barrier, present &= runnersOf(barrier)))
      reached |= *grouped;
    else
      addWarpsOf(present, reached);
  }
  return mayGroup(first, payload, reached &= runnersOf(first));
}

bool Threads::surelyJoins(const Event &barrier, const Event &payload, const Event &signal) {
  if (!barrier.waits() || barrier.address)
    return false;
  if (barrier.scope >= ThreadScope::Block && !barrier.participants)
    return true;
  Set leaders = runnersOf(signal);
  std::optional<Set> grouped = groupedWith(barrier, leaders &= runnersOf(barrier));
  return grouped && Set(runnersOf(payload)).reset(*grouped).none() &&
         joins(barrier, payload, signal);
}

bool Threads::joins(const Event &barrier, const Event &payload, const Event &signal) {
  if (barrier.address || (barrier.scope >= ThreadScope::Block && !barrier.participants))
    return true;
  if (barrier.scope == ThreadScope::Warp && barrier.participants && !barrier.barrier &&
      knowsRunnersOf(payload) && knowsRunnersOf(signal) &&
      !mayGroup(barrier, payload, runnersOf(signal)))
    return false;
  const Set &workers = runnersOf(payload);
  // Any value will do for what the block agrees on, but a shuffle's result differs by warp.
  std::optional<int64_t> uniform =
      values.has(barrier.barrier, Divergent) ? std::nullopt : std::optional(1);
  std::vector<int64_t> names =
      barrier.barrier ? evaluate(barrier.barrier, barrier.entry, uniform) : std::vector<int64_t>();
  bool hasNames = !barrier.barrier || !names.empty();
  names.resize(workers.size());
  std::set<int64_t> signalled;
  for (unsigned thread : runnersOf(signal).set_bits())
    signalled.insert(names[thread]);
  // If more threads come than the barrier counts, it lets them go in batches.
  bool isKnown =
      hasNames && knowsRunnersOf(barrier) &&
      shapes.of(barrier.entry).extentOf({.op = Op::BlockSize, .value = allDimensions}).isLaunched;
  std::optional<int64_t> count = graph.terms.constantOf(barrier.participants);
  std::map<int64_t, int64_t> arrivals;
  for (unsigned thread : runnersOf(barrier).set_bits())
    if (isKnown && count && barrier.scope == ThreadScope::Block &&
        ++arrivals[names[thread]] > *count)
      return false;
  return llvm::all_of(workers.set_bits(),
                      [&](unsigned thread) { return signalled.contains(names[thread]); });
}

} // namespace fencelint::analysis
