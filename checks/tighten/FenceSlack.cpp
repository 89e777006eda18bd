// What a fence is there for. Going forward it releases to writes; going backward it acquires from
// reads.

#include "checks/tighten/Slack.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

namespace fencelint {
namespace {

using Kind = Event::Kind;

constexpr Direction bothWays[] = {Direction::Forward, Direction::Backward};

bool orders(const Event &event, Direction direction) {
  return direction == Direction::Forward ? event.releases : event.acquires;
}

bool isBlockBarrier(const Event &event) {
  return event.kind == Kind::Barrier && event.scope == ThreadScope::Block;
}

} // namespace

/// Each access comes with whether a barrier lies on the way.
std::vector<std::pair<EventId, bool>> Slack::uncovered(EventId fence, Direction direction,
                                                       bool inShared) {
  struct Step {
    EventId event;
    bool crossed = false;
    bool covered = false;

    auto operator<=>(const Step &) const = default;
  };
  ThreadScope needed = inShared ? ThreadScope::Block : model[fence].scope;
  std::vector<std::pair<EventId, bool>> found;
  std::set<Step> seen;
  for (std::vector<Step> work{{fence}}; !work.empty();) {
    Step from = work.back();
    work.pop_back();
    for (EventId id : model.flow.next(from.event, direction)) {
      const Event &event = model[id];
      bool covers =
          orders(event, direction) && event.scope >= std::min(needed, ThreadScope::Device);
      if (event.isStrong() && words.isInShared(id) == inShared && !from.covered && !covers)
        found.emplace_back(id, from.crossed);
      // A seq_cst fence is judged in its turn. A weaker one serves only its own thread.
      covers &= event.kind == Kind::Fence && event.scope >= needed;
      if ((covers && event.isSequential) || (inShared && isBlockBarrier(event)))
        continue;
      bool crosses = event.kind == Kind::Barrier;
      if (Step step{id, from.crossed || crosses, (from.covered || covers) && !crosses};
          seen.insert(step).second)
        work.push_back(step);
    }
  }
  return found;
}

bool Slack::isComplete(EventId access) {
  // Those who all wait for a word to change are not each other's other side.
  auto waits = [&](EventId write) { return signals.find(write) && signals.find(write)->waits(); };
  return !llvm::all_of(words.writersOf(access), waits) && !words.readersOf(access).empty();
}

bool Slack::followsGlobalWrite(EventId event) {
  EventRange range = model.graph.entries[model[event].entry].events;
  for (EventId id = range.first; id < range.last; ++id)
    if (model[id].writes && !words.isInShared(id) && words.precedes(id, event) &&
        !(model[id].isStrong() && words.readersOf(id).empty() && id > event))
      return true;
  return false;
}

/// Whether the other side of an access's word has an ordering point to pair with, or is unseen.
bool Slack::matters(EventId fence, EventId access, Direction direction) {
  if (direction == Direction::Backward) {
    std::vector<EventId> writers = words.writersOf(access);
    return words.receives(access) && (writers.empty() || words.reachesBeyondSight(access) ||
                                      llvm::any_of(writers, [&](EventId write) {
                                        return llvm::any_of(words.points(), [&](EventId point) {
                                          return words.isOrPrecedes(point, write);
                                        });
                                      }));
  }
  if (!model[access].writes || words.isLockAttempt(access))
    return false;
  if (words.reachesBeyondSight(access))
    return true;
  bool isReceived = llvm::any_of(words.partners(access), [&](EventId read) {
    return words.receives(read) && llvm::any_of(words.points(), [&](EventId point) {
             return words.isOrPrecedes(read, point);
           });
  });
  // No unseen kernel can read shared memory.
  return isReceived ||
         (words.readersOf(access).empty() && !words.isInShared(access) &&
          (followsGlobalWrite(fence) ||
           llvm::is_contained(neighbours(fence, direction, /*passBarriers=*/true), access)));
}

Slack::Service Slack::serviceOf(EventId fence, Direction direction) {
  auto [entry, isNew] = services.try_emplace({fence, direction});
  Service &service = entry->second;
  if (!isNew || !orders(model[fence], direction))
    return service;
  for (bool inShared : {false, true}) {
    for (auto [access, crossed] : uncovered(fence, direction, inShared)) {
      if (!matters(fence, access, direction))
        continue;
      if (!llvm::is_contained(service.accesses, access))
        service.accesses.push_back(access);
      if (crossed && !model.conditions.isSameThread(model[fence], model[access]))
        service.acrossBarrier.push_back(access);
    }
  }
  llvm::sort(service.accesses);
  return service;
}

/// A fence forms a release or an acquire only with its own thread's accesses. Across a barrier it
/// works by being seq_cst, and so must the fences on the word's other side.
void Slack::noteAccessesAcrossBarriers() {
  for (EventId point : words.points())
    if (model[point].kind == Kind::Fence && model[point].isSequential)
      for (Direction direction : bothWays)
        for (EventId access : serviceOf(point, direction).acrossBarrier)
          if (isComplete(access) || words.receives(access) || !words.isTally(access))
            leanOnTotalOrder.insert(words.partners(access).begin(), words.partners(access).end());
}

/// The first accesses, fences and barriers on each path.
std::vector<EventId> Slack::neighbours(EventId event, Direction direction, bool passBarriers) {
  std::vector<EventId> found;
  std::set<EventId> seen;
  for (std::vector<EventId> work{event}; !work.empty();) {
    EventId from = work.back();
    work.pop_back();
    for (EventId id : model.flow.next(from, direction)) {
      Kind kind = model[id].kind;
      if (seen.insert(id).second)
        (kind == Kind::Access || kind == Kind::Fence || (kind == Kind::Barrier && !passBarriers)
             ? found
             : work)
            .push_back(id);
    }
  }
  return found;
}

Doubt Slack::doubtAboutService(EventId fence, Direction direction, Need &need) {
  for (EventId access : serviceOf(fence, direction).accesses) {
    // One that only reports something, such as a time-out, keeps its release and no more.
    bool isSignal = signals.find(access) ||
                    llvm::is_contained(neighbours(fence, direction, /*passBarriers=*/true), access);
    bool isForeign = words.reachesBeyondSight(access) || (isSignal && !isComplete(access));
    if (isForeign || (leanOnTotalOrder.contains(access) && model[fence].isSequential &&
                      (isComplete(access) || words.receives(access)))) {
      need.evidence = {access};
      return isForeign ? Doubt::UnseenPartner : Doubt::AcrossBarrier;
    }
    need.evidence.push_back(access);
    (direction == Direction::Forward ? need.releases : need.acquires) = true;
  }
  return Doubt::None;
}

/// Whether the global memory that is written around a fence is each block's own.
bool Slack::staysInBlock(EventId fence) {
  EventRange range = model.graph.entries[model[fence].entry].events;
  for (EventId write = range.first; write < range.last; ++write) {
    if (!model[write].writes || words.isInShared(write))
      continue;
    // It may be a flag for someone unseen.
    if (words.precedes(fence, write) && followsGlobalWrite(fence) &&
        (model.graph.terms.constantOf(model[write].value) ||
         model.conditions.isByLeaders(model[write])))
      return false;
    const Index slice = model.locations.blockPart(model.locations.of(model[write]).index);
    for (EventId other = range.first; other < range.last; ++other)
      if (other != write && model[other].kind == Kind::Access &&
          model.sharing.mayAlias(write, other) &&
          (slice.empty() ||
           slice != model.locations.blockPart(model.locations.of(model[other]).index)))
        return false;
  }
  return true;
}

/// For a fence that serves nothing: whether what stands beside it explains that.
bool Slack::isCovered(EventId fence) {
  return llvm::any_of(bothWays, [&](Direction direction) {
    auto takesOver = [&](EventId id) {
      const Event &event = model[id];
      if (id == fence || !orders(event, direction))
        return false;
      // Two fences with no purpose in sight must not each vouch for the other.
      return event.kind == Kind::Fence
                 ? event.scope >= model[fence].scope && !serviceOf(id, direction).accesses.empty()
                 : isComplete(id);
    };
    std::vector<EventId> next = neighbours(fence, direction, /*passBarriers=*/false);
    bool meetsBarrier =
        !next.empty() && llvm::all_of(next, [&](EventId id) { return isBlockBarrier(model[id]); });
    if (meetsBarrier && (model[fence].scope == ThreadScope::Block || staysInBlock(fence)))
      return true;
    return meetsBarrier
               ? llvm::any_of(neighbours(fence, direction, /*passBarriers=*/true), takesOver)
               : !next.empty() && llvm::all_of(next, takesOver);
  });
}

std::optional<EventId> Slack::foldTarget(EventId fence, const Need &need) {
  if (need.acquires == need.releases || need.evidence.size() != 1)
    return std::nullopt;
  EventId target = need.evidence.front();
  auto [first, second] = need.releases ? std::pair(fence, target) : std::pair(target, fence);
  // Plain accesses in between, such as those that give the address, only become more ordered.
  constexpr EventId farthest = 4;
  bool isAdjacent =
      first < second && second - first <= farthest &&
      llvm::all_of(
          llvm::seq(first + 1, second + 1),
          [&](EventId id) {
            return llvm::equal(model.flow.next(id - 1, Direction::Forward), llvm::ArrayRef(id)) &&
                   model[id].predecessors.size() == 1 &&
                   (id == second || (model[id].kind == Kind::Access && !model[id].isStrong()));
          });
  const Event &atomic = model[target];
  return isAdjacent && atomic.strength == Strength::Atomic && atomic.scope >= need.scope &&
                 atomic.call == model[fence].call
             ? std::optional(target)
             : std::nullopt;
}

Need Slack::needOfFence(EventId fence) {
  const Event &event = model[fence];
  if (event.scope != ThreadScope::Block && event.scope != ThreadScope::Device)
    return {Doubt::WideScope};
  if (auto cycle = cycles.find(fence); cycle != cycles.end())
    return {Doubt::Cycle, {cycle->second.before, cycle->second.after}};
  Need need;
  for (Direction direction : bothWays)
    if (Doubt doubt = doubtAboutService(fence, direction, need); doubt != Doubt::None)
      return {doubt, need.evidence};
  if (need.evidence.empty())
    return isCovered(fence) ? Need{.scope = event.scope} : Need{Doubt::NoPurpose};
  if (llvm::none_of(need.evidence, [&](EventId access) { return isComplete(access); }))
    return {Doubt::UnseenPartner, {need.evidence.front()}};
  bool inBlock =
      llvm::all_of(need.evidence, [&](EventId access) { return words.isInShared(access); });
  need.scope = inBlock ? ThreadScope::Block : event.scope;
  need.foldsInto = foldTarget(fence, need);
  return need;
}

} // namespace fencelint
