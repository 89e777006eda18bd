#include "checks/analysis/Threads.h"

#include "checks/core/Limits.h"
#include "checks/ir/Evaluator.h"

namespace fencelint::analysis {
namespace {

bool isExactSize(const Term &leaf, const Shape &shape) {
  return (leaf.op == Op::BlockSize || leaf.op == Op::GridSize) && shape.extentOf(leaf).isExact;
}

/// The sample block stands in for one of unknown size only in a term that places its threads.
bool isInSample(const Term &leaf, const Shape &shape, bool placesThreads) {
  return leaf.op == Op::ThreadIndex || (leaf.op == Op::BlockSize && placesThreads) ||
         isExactSize(leaf, shape);
}

bool isShuffle(const Term &leaf) { return leaf.op == Op::Spread && leaf.value == 0; }

} // namespace

bool isSameInEachWarp(llvm::ArrayRef<int64_t> byThread) {
  return !byThread.empty() && llvm::all_of(llvm::enumerate(byThread), [&](auto one) {
    return one.value() == byThread[one.index() / warpSize * warpSize];
  });
}

ThreadSet warpsOf(const ThreadSet &lanes) {
  ThreadSet threads(lanes.size());
  for (unsigned first = 0; first < lanes.size(); first += warpSize)
    if (unsigned last = std::min<unsigned>(first + warpSize, lanes.size());
        lanes.find_first_in(first, last) >= 0)
      threads.set(first, last);
  return threads;
}

std::array<int64_t, 3> Threads::sampleBlock(unsigned entry) const {
  const auto &[x, y, z] = shapes.of(entry).block;
  auto sample = [](const Extent &extent, int64_t size) {
    return extent.isLaunched ? extent.most : std::min(extent.most, size);
  };
  // A row is longer than a warp, so that the one is not taken for the other.
  return {sample(x, y.most == 1 && z.most == 1 ? 1024 : 2 * warpSize),
          sample(y, z.most == 1 ? 32 : 8), sample(z, 4)};
}

std::vector<int64_t> Threads::evaluate(TermId term, unsigned entry, std::optional<int64_t> guess,
                                       unsigned depth) {
  Evaluator evaluator(graph.terms, term);
  const Shape &shape = shapes.of(entry);
  // A shuffle of what a warp's lanes agree on returns just that. By the shuffled term.
  std::map<TermId, std::vector<int64_t>> shuffled;
  for (TermId id : evaluator.leaves()) {
    Term leaf = graph.terms[id];

    if (isInSample(leaf, shape, values.has(term, Divergent)))
      continue;
    if (isShuffle(leaf) && depth < limits::termDepth)
      if (std::vector<int64_t> own = evaluate(leaf.a, entry, std::nullopt, depth + 1);
          isSameInEachWarp(own)) {
        shuffled[leaf.a] = std::move(own);
        continue;
      }
    if (!guess || values.has(id, ByThreadIndex))
      return {};
  }
  auto [x, y, z] = sampleBlock(entry);
  std::array<int64_t, 4> size{x, y, z, x * y * z};
  std::vector<int64_t> results;
  for (int64_t rank = 0; rank < size.back(); ++rank) {
    std::array<int64_t, 4> index{rank % x, rank / x % y, rank / (x * y), rank};
    evaluator.run([&](const Term &leaf) {
      if (leaf.op == Op::ThreadIndex)
        return index[leaf.value];
      if (leaf.op == Op::BlockSize)
        return size[leaf.value];
      if (isExactSize(leaf, shape))
        return shape.extentOf(leaf).most;
      if (isShuffle(leaf) && shuffled.contains(leaf.a))
        return shuffled[leaf.a][rank];
      return leaf.op == Op::BlockIndex ? 0 : guess.value_or(0);
    });
    results.push_back(evaluator[term]);
  }
  return results;
}

const Runners &Threads::passing(TermId condition, bool truth, unsigned entry) {
  auto [found, isNew] = byCondition.try_emplace({condition, truth, entry});
  Runners &runners = found->second;
  auto pass = [&](std::optional<int64_t> guess) {
    runners = {.isGuessed = guess.has_value()};
    for (int64_t value : evaluate(condition, entry, guess))
      runners.threads.push_back((value != 0) == truth);
  };
  if (!isNew)
    return runners;
  pass(std::nullopt);
  // An equation picks as many threads whatever it asks for, so any value that some thread has will
  // do. A bound that is not known may let all pass.
  if (runners.threads.empty() && truth && graph.terms[condition].op == Op::Equal &&
      values.has(condition, ByThreadIndex))
    for (int64_t guess : {1, 0, 2, 64})
      if (pass(guess); runners.threads.any())
        break;
  return runners;
}

bool Threads::testsIndex(TermId condition, unsigned entry) {
  return values.has(condition, ByThreadIndex) ||
         (values.has(condition, Divergent) && !passing(condition, true, entry).threads.empty());
}

/// After `if (a && b)`, an `else if (a)` rules out `b`.
Facts Threads::factsOf(const Event &event) {
  Facts facts = conditions.facts(event.guard);
  conditions.resolve(facts, Facts(facts));
  return facts;
}

const Runners &Threads::runnersOf(const Event &event) {
  auto [found, isNew] = byGuard.try_emplace({event.entry, event.guard});
  Runners &runners = found->second;
  if (!isNew)
    return runners;
  auto [x, y, z] = sampleBlock(event.entry);
  runners.threads.resize(x * y * z, true);
  if (values.has(event.guard, Divergent | ByMemory))
    for (auto [condition, truth] : factsOf(event))
      if (testsIndex(condition, event.entry))
        if (const Runners &some = passing(condition, truth, event.entry);
            some.threads.anyCommon(runners.threads)) {
          runners.threads &= some.threads;
          runners.isGuessed |= some.isGuessed;
        }
  return runners;
}

const Facts &Threads::openConditionsOf(const Event &event) {
  auto [found, isNew] = openByGuard.try_emplace({event.entry, event.guard});
  if (!isNew)
    return found->second;
  Facts facts = factsOf(event);
  auto isKnown = [&](TermId part, bool truth) {
    Term term = graph.terms[part];
    auto fact = facts.find(term.op == Op::Not ? term.a : part);
    return fact != facts.end() && fact->second == (truth != (term.op == Op::Not));
  };
  for (auto [condition, truth] : facts) {
    Term term = graph.terms[condition];
    if ((term.op == Op::And || term.op == Op::Or) &&
        (isKnown(term.a, truth) || isKnown(term.b, truth)))
      continue;
    // One that no thread passes had no say in the runners, so it stays open.
    if (const Runners &some = passing(condition, truth, event.entry);
        some.isGuessed || !some.threads.anyCommon(runnersOf(event).threads))
      found->second.emplace(condition, truth);
  }
  return found->second;
}

/// Whether an open condition of one, among those that count, contradicts the other's.
bool Threads::excludes(const Event &a, const Event &b, llvm::function_ref<bool(TermId)> counts) {
  const Facts &others = openConditionsOf(b);
  return llvm::any_of(openConditionsOf(a), [&](auto fact) {
    return !values.has(fact.first, ByIteration) && counts(fact.first) &&
           conditions.contradicts(others, fact.second ? fact.first
                                                      : graph.terms.apply(Op::Not, fact.first));
  });
}

bool Threads::areByOtherThreads(const Event &a, const Event &b) {
  return !runnersOf(a).threads.anyCommon(runnersOf(b).threads) ||
         (!knowsRunnersOf(b) && excludes(a, b, [&](TermId condition) {
           return values.has(condition, ByThreadIndex) &&
                  !values.has(condition, ByBlock | ByMemory);
         }));
}

bool Threads::areInOtherGrids(const Event &a, const Event &b) {
  return excludes(a, b, [&](TermId condition) { return values.traits(condition) == 0; });
}

bool Threads::areInOtherBlocks(const Event &a, const Event &b) {
  return excludes(a, b, [&](TermId condition) { return !values.has(condition, Divergent); });
}

bool Threads::knowsRunnersOf(const Event &event) {
  return llvm::none_of(openConditionsOf(event),
                       [&](auto fact) { return values.has(fact.first, Divergent); });
}

bool Threads::dependsOnBlockSize(const Event &event) {
  const Shape &shape = shapes.of(event.entry);
  auto isOpenSize = [&](TermId leaf) {
    return graph.terms[leaf].op == Op::BlockSize && !isExactSize(graph.terms[leaf], shape);
  };
  return llvm::any_of(factsOf(event), [&](auto fact) {
    return !openConditionsOf(event).contains(fact.first) &&
           llvm::any_of(Evaluator(graph.terms, fact.first).leaves(), isOpenSize);
  });
}

bool Threads::isCoveredBy(const Event &event, llvm::ArrayRef<EventId> others) {
  ThreadSet left = runnersOf(event).threads;
  for (EventId other : others)
    if (knowsRunnersOf(graph.events[other]))
      left.reset(runnersOf(graph.events[other]).threads);
  return left.none();
}

bool Threads::isByLeaders(const Event &event) {
  const ThreadSet &threads = runnersOf(event).threads;
  return threads.count() * 2 <= threads.size();
}

bool Threads::isByNeighbours(const Event &event) {
  ThreadSet next = runnersOf(event).threads;
  return (next >>= 1).anyCommon(runnersOf(event).threads);
}

std::optional<ThreadScope> Threads::barrierBetween(const Event &payload, const Event &signal) {
  if (payload.entry != signal.entry || !isByLeaders(signal))
    return std::nullopt;
  const ThreadSet &leaders = runnersOf(signal).threads;
  ThreadSet others = runnersOf(payload).threads;
  if (others.reset(leaders).none())
    return std::nullopt;
  return others.reset(warpsOf(leaders)).any() ? ThreadScope::Block : ThreadScope::Warp;
}

bool Threads::signalsForOthers(const Event &signal) {
  if (!isByLeaders(signal))
    return false;
  auto [found, isNew] = accessors.try_emplace(signal.entry);
  EventRange events = graph.entries[signal.entry].events;
  for (EventId id = events.first; isNew && id < events.last; ++id)
    if (graph.events[id].kind == Event::Kind::Access)
      found->second |= runnersOf(graph.events[id]).threads;
  return ThreadSet(found->second).reset(runnersOf(signal).threads).any();
}

} // namespace fencelint::analysis
