// What a fence is there for. Going forward it releases to writes; going backward it acquires from
// reads.

#include "checks/rules/tighten/TighteningAnalysis.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

namespace fencelint::tighten {
namespace {

using Kind = Event::Kind;

constexpr analysis::Direction bothWays[] = {analysis::Direction::Forward,
                                            analysis::Direction::Backward};

bool orders(const Event &event, analysis::Direction direction) {
  return direction == analysis::Direction::Forward ? event.releases : event.acquires;
}

} // namespace

/// Each access comes with whether a barrier lies on the way.
std::vector<std::pair<EventId, bool>>
TighteningAnalysis::uncovered(EventId fence, analysis::Direction direction, bool inShared) {
  enum Mark : uint8_t { Crossed = 1, Covered = 2 };
  ThreadScope needed = inShared ? ThreadScope::Block : context[fence].scope;
  std::vector<std::pair<EventId, bool>> found;
  context.flow.search({fence}, direction, [&](analysis::Step &step) {
    const Event &event = context[step.event];
    bool covers = orders(event, direction) && event.scope >= std::min(needed, ThreadScope::Device);
    if (event.isStrong() && words.isInShared(step.event) == inShared &&
        (step.marks & Covered) == 0 && !covers)
      found.emplace_back(step.event, (step.marks & Crossed) != 0);
    // A seq_cst fence is judged in its turn. A weaker one serves only its own thread.
    covers &= event.kind == Kind::Fence && event.scope >= needed;
    step.marks = event.kind == Kind::Barrier ? Crossed : step.marks | (covers ? Covered : 0);
    return !(covers && event.isSequential) && !(inShared && event.isBlockBarrier());
  });
  return found;
}

bool TighteningAnalysis::isComplete(EventId access) {
  // Those who all wait for a word to change are not each other's other side.
  auto waits = [&](EventId write) { return signals.find(write) && signals.find(write)->waits(); };
  return !llvm::all_of(words.writersOf(access), waits) && !words.readersOf(access).empty();
}

bool TighteningAnalysis::followsGlobalWrite(EventId event) {
  EventRange range = context.graph.entries[context[event].entry].events;
  for (EventId id = range.first; id < range.last; ++id)
    if (context[id].writes && !words.isInShared(id) && words.precedes(id, event) &&
        !(context[id].isStrong() && words.readersOf(id).empty() && id > event))
      return true;
  return false;
}

/// Whether the other side of an access's word has an ordering point to pair with, or is unseen.
bool TighteningAnalysis::matters(EventId fence, EventId access, analysis::Direction direction) {
  if (direction == analysis::Direction::Backward) {
    std::vector<EventId> writers = words.writersOf(access);
    return words.receives(access) && (writers.empty() || words.reachesBeyondSight(access) ||
                                      llvm::any_of(writers, [&](EventId write) {
                                        return llvm::any_of(words.points(), [&](EventId point) {
                                          return words.isOrPrecedes(point, write);
                                        });
                                      }));
  }
  if (!context[access].writes || words.isLockAttempt(access))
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

TighteningAnalysis::Service TighteningAnalysis::serviceOf(EventId fence,
                                                          analysis::Direction direction) {
  auto [entry, isNew] = services.try_emplace({fence, direction});
  Service &service = entry->second;
  if (!isNew || !orders(context[fence], direction))
    return service;
  for (bool inShared : {false, true}) {
    for (auto [access, crossed] : uncovered(fence, direction, inShared)) {
      if (!matters(fence, access, direction))
        continue;
      if (!llvm::is_contained(service.accesses, access))
        service.accesses.push_back(access);
      if (crossed && !context.threads.isSameThread(context[fence], context[access]))
        service.acrossBarrier.push_back(access);
    }
  }
  llvm::sort(service.accesses);
  return service;
}

/// A fence forms a release or an acquire only with its own thread's accesses. Across a barrier it
/// works by being seq_cst, and so must the fences on the word's other side.
void TighteningAnalysis::noteAccessesAcrossBarriers() {
  for (EventId point : words.points())
    if (context[point].kind == Kind::Fence && context[point].isSequential)
      for (analysis::Direction direction : bothWays)
        for (EventId access : serviceOf(point, direction).acrossBarrier)
          if (isComplete(access) || words.receives(access) || !words.isTally(access))
            leanOnTotalOrder.insert(words.partners(access).begin(), words.partners(access).end());
}

/// The first accesses, fences and barriers on each path.
std::vector<EventId> TighteningAnalysis::neighbours(EventId event, analysis::Direction direction,
                                                    bool passBarriers) {
  std::vector<EventId> found;
  context.flow.search({event}, direction, [&](const analysis::Step &step) {
    Kind kind = context[step.event].kind;
    bool isNeighbour =
        kind == Kind::Access || kind == Kind::Fence || (kind == Kind::Barrier && !passBarriers);
    if (isNeighbour)
      found.push_back(step.event);
    return !isNeighbour;
  });
  return found;
}

KeepReason TighteningAnalysis::reasonToKeepService(EventId fence, analysis::Direction direction,
                                                   RequiredOrdering &need) {
  for (EventId access : serviceOf(fence, direction).accesses) {
    // One that only reports something, such as a time-out, keeps its release and no more.
    bool isSignal = signals.find(access) ||
                    llvm::is_contained(neighbours(fence, direction, /*passBarriers=*/true), access);
    bool isForeign = words.reachesBeyondSight(access) || (isSignal && !isComplete(access));
    if (isForeign || (leanOnTotalOrder.contains(access) && context[fence].isSequential &&
                      (isComplete(access) || words.receives(access)))) {
      need.evidence = {access};
      return isForeign ? KeepReason::UnseenPartner : KeepReason::AcrossBarrier;
    }
    need.evidence.push_back(access);
    (direction == analysis::Direction::Forward ? need.releases : need.acquires) = true;
  }
  return KeepReason::None;
}

/// Whether the global memory that is written around a fence is each block's own.
bool TighteningAnalysis::staysInBlock(EventId fence) {
  EventRange range = context.graph.entries[context[fence].entry].events;
  for (EventId write = range.first; write < range.last; ++write) {
    if (!context[write].writes || words.isInShared(write))
      continue;
    // It may be a flag for someone unseen.
    if (words.precedes(fence, write) && followsGlobalWrite(fence) &&
        (context.graph.terms.constantOf(context[write].value) ||
         context.threads.isByLeaders(context[write])))
      return false;
    if (llvm::any_of(context.sharing.aliasesBeside(write), [&](EventId other) {
          return other != write &&
                 context.conflicts.mayMeet(write, other, analysis::Relation::OtherBlock);
        }))
      return false;
  }
  return true;
}

/// For a fence that serves nothing: whether what stands beside it explains that.
bool TighteningAnalysis::isCovered(EventId fence) {
  return llvm::any_of(bothWays, [&](analysis::Direction direction) {
    auto takesOver = [&](EventId id) {
      const Event &event = context[id];
      if (id == fence || !orders(event, direction))
        return false;
      // Two fences with no purpose in sight must not each vouch for the other.
      return event.kind == Kind::Fence
                 ? event.scope >= context[fence].scope && !serviceOf(id, direction).accesses.empty()
                 : isComplete(id);
    };
    std::vector<EventId> next = neighbours(fence, direction, /*passBarriers=*/false);
    bool meetsBarrier = !next.empty() && llvm::all_of(next, [&](EventId id) {
      return context[id].isBlockBarrier();
    });
    if (meetsBarrier && (context[fence].scope == ThreadScope::Block || staysInBlock(fence)))
      return true;
    return meetsBarrier
               ? llvm::any_of(neighbours(fence, direction, /*passBarriers=*/true), takesOver)
               : !next.empty() && llvm::all_of(next, takesOver);
  });
}

std::optional<EventId> TighteningAnalysis::foldTarget(EventId fence, const RequiredOrdering &need) {
  if (need.acquires == need.releases || need.evidence.size() != 1)
    return std::nullopt;
  EventId target = need.evidence.front();
  auto [first, second] = need.releases ? std::pair(fence, target) : std::pair(target, fence);
  // Plain accesses in between, such as those that give the address, only become more ordered.

  bool isAdjacent =
      first < second && second - first <= limits::foldDistance &&
      llvm::all_of(
          llvm::seq(first + 1, second + 1),
          [&](EventId id) {
            return llvm::equal(context.flow.next(id - 1, analysis::Direction::Forward),
                               llvm::ArrayRef(id)) &&
                   context[id].predecessors.size() == 1 &&
                   (id == second || (context[id].kind == Kind::Access && !context[id].isStrong()));
          });
  const Event &atomic = context[target];
  return isAdjacent && atomic.mode == AccessMode::Atomic && atomic.scope >= need.scope &&
                 atomic.call == context[fence].call
             ? std::optional(target)
             : std::nullopt;
}

RequiredOrdering TighteningAnalysis::needOfFence(EventId fence) {
  const Event &event = context[fence];
  if (event.scope != ThreadScope::Block && event.scope != ThreadScope::Device)
    return {KeepReason::WideScope};
  if (auto cycle = cycles.find(fence); cycle != cycles.end())
    return {KeepReason::Cycle, {cycle->second.before, cycle->second.after}};
  RequiredOrdering need;
  for (analysis::Direction direction : bothWays)
    if (KeepReason keepReason = reasonToKeepService(fence, direction, need);
        keepReason != KeepReason::None)
      return {keepReason, need.evidence};
  if (need.evidence.empty())
    return isCovered(fence) ? RequiredOrdering{.scope = event.scope}
                            : RequiredOrdering{KeepReason::NoPurpose};
  if (llvm::none_of(need.evidence, [&](EventId access) { return isComplete(access); }))
    return {KeepReason::UnseenPartner, {need.evidence.front()}};
  bool inBlock =
      llvm::all_of(need.evidence, [&](EventId access) { return words.isInShared(access); });
  need.scope = inBlock ? ThreadScope::Block : event.scope;
  need.foldsInto = foldTarget(fence, need);
  return need;
}

} // namespace fencelint::tighten
