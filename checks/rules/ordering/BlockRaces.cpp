#include "checks/rules/ordering/BlockRaces.h"

#include "checks/rules/ordering/Clashes.h"
#include "checks/rules/ordering/Overlaps.h"
#include "checks/rules/ordering/OwnValues.h"

#include "llvm/ADT/Sequence.h"

namespace fencelint::ordering {
namespace {

using analysis::Direction;
using analysis::Relation;

/// The events that some way reaches with no barrier for the whole block, each with whether all such
/// ways have one for the whole warp.
using Joins = std::map<EventId, bool>;

/// What an address is an offset from.
TermId pointerOf(const Terms &terms, TermId address) {
  while (terms[address].op == Op::Offset || terms[address].op == Op::Member)
    address = terms[address].a;
  return address;
}

class Finder {
public:
  Finder(Search &search, Parties &parties, EventRange events)
      : search(search), parties(parties), context(search.context), terms(context.graph.terms),
        overlaps(context, events) {}

  void addFrom(EventId first) {
    llvm::SmallVector<EventId> rivals = rivalsOf(first);
    if (rivals.empty())
      return;
    const Joins &joins = joinsAfter(first);
    for (EventId second : rivals) {
      bool isBeside = !areInSequence(first, second) &&
                      !context.threads.areInOtherBlocks(context[first], context[second]);
      bool hasMovedOn = second < first && context[first].address &&
                        context[first].address == context[second].address &&
                        isNewEachRound(context, first);
      if (auto join = joins.find(second); isBeside || (join != joins.end() && !hasMovedOn))
        add(first, second, !isBeside && join->second);
    }
    knownJoins.erase(first);
  }

  std::vector<BlockRace> found;

private:
  llvm::SmallVector<EventId> rivalsOf(EventId first) {
    llvm::SmallVector<EventId> rivals = overlaps.of(first);
    llvm::erase_if(rivals, [&](EventId other) {
      return !context.budget.spend() || !mayClash(search, first, other);
    });
    return rivals;
  }

  /// Whether a thread can come from one to the other in one round.
  bool areInSequence(EventId a, EventId b) {
    EventId earlier = std::min(a, b);
    EventId later = std::max(a, b);
    llvm::SmallVector<int, 4> loops = context.flow.loopsAround(earlier);
    const int *common = llvm::find_if(
        loops, [&](int loop) { return context.graph.loops[loop].events.contains(later); });
    EventId head = common == loops.end() ? 0 : context.graph.loops[*common].events.first;
    auto [entry, isNew] = inRound.try_emplace({earlier, head});
    llvm::DenseSet<EventId> &reached = entry->second;
    if (isNew)
      context.flow.search({earlier}, Direction::Forward, [&](const analysis::Step &step) {
        return step.event > head && reached.insert(step.event).second;
      });
    return a != b && reached.contains(later);
  }

  bool joinsWarp(const Event &event) {
    return event.kind == Event::Kind::Barrier && event.scope == ThreadScope::Warp &&
           (!event.participants ||
            static_cast<int32_t>(terms.constantOf(event.participants).value_or(0)) == -1) &&
           (!event.barrier ||
            isSameInWarp(context, context.forms.polynomialOf(event.barrier), event.entry));
  }

  const Joins &joinsAfter(EventId first) {
    constexpr uint8_t joinedInWarp = 1;
    auto [entry, isNew] = knownJoins.try_emplace(first);
    Joins &joins = entry->second;
    if (!isNew)
      return joins;
    context.flow.search({first}, Direction::Forward, [&](analysis::Step &step) {
      const Event &event = context[step.event];
      joins.try_emplace(step.event, true).first->second &= step.marks == joinedInWarp;
      if (!event.waits() || !parties.comesToBarrier(first, step.event))
        return true;
      step.marks |= joinsWarp(event) ? joinedInWarp : 0;
      return event.scope < ThreadScope::Block || event.participants || event.address;
    });
    return joins;
  }

  /// The innermost loop around two accesses that no thread goes round on its way from one to the
  /// other, but by a barrier that the other thread has to come to as well.
  int loopInStep(EventId first, EventId second, Relation relation) {
    auto isOpen = [&](EventId from, EventId to) {
      const Joins &joins = joinsAfter(from);
      auto join = joins.find(to);
      return join != joins.end() && (relation != Relation::SameWarp || !join->second);
    };
    for (int loop : context.flow.loopsAround(first))
      if (EventRange body = context.graph.loops[loop].events;
          body.contains(second) && !(isOpen(first, body.first) && isOpen(body.first, second)))
        return loop;
    return -1;
  }

  /// Whether two pointers start in different buffers.
  bool startApart(TermId one, TermId other) {
    return llvm::all_of(context.locations.of(one).places, [&](const analysis::Place &x) {
      return llvm::all_of(context.locations.of(other).places, [&](const analysis::Place &y) {
        return x.root != y.root && context.sharing.isTraced(x.root) &&
               context.sharing.isTraced(y.root) &&
               !context.buffers.mayShareAllocation(x.root, y.root);
      });
    });
  }

  /// Two pointers that trade buffers each round are apart within one.
  bool haveTraded(EventId first, EventId second, int loop) {
    TermId one = pointerOf(terms, context[first].address);
    TermId other = pointerOf(terms, context[second].address);
    return loop >= 0 && one != other && terms[one].op == Op::LoopValue &&
           terms[other].op == Op::LoopValue && terms[one].b == other && terms[other].b == one &&
           context.graph.loops[terms[one].value].events.contains(
               context.graph.loops[loop].events.first) &&
           startApart(terms[one].a, terms[other].a);
  }

  bool meet(EventId first, EventId second, Relation relation) {
    int loop = loopInStep(first, second, relation);
    return !haveTraded(first, second, loop) &&
           context.conflicts.mayMeetInStep(loop, first, second, relation);
  }

  void add(EventId first, EventId second, bool isJoinedInWarp) {
    bool isAnyhow = overlaps.mayMeetAnyhow(first, second);
    if (isAnyhow ? !context.conflicts.mayShareBlock(first, second)
                 : context.conflicts.neverMeet(first, second, Relation::SameBlock))
      return;
    bool isInWarp = !isJoinedInWarp && (isAnyhow || meet(first, second, Relation::SameWarp));
    bool isAcrossWarps = isAnyhow || meet(first, second, Relation::OtherWarp);
    if (isInWarp || isAcrossWarps)
      found.push_back(
          {first, second, isAcrossWarps ? ThreadScope::Block : ThreadScope::Warp, isInWarp});
  }

  Search &search;
  Parties &parties;
  analysis::AnalysisContext &context;
  Terms &terms;
  Overlaps overlaps;
  std::map<EventId, Joins> knownJoins;
  std::map<std::pair<EventId, EventId>, llvm::DenseSet<EventId>>
      inRound; ///< Short of a loop's head.
};

} // namespace

std::vector<BlockRace> findBlockRaces(Search &search, Parties &parties, unsigned entry) {
  EventRange events = search.context.graph.entries[entry].events;
  Finder finder(search, parties, events);
  for (EventId id : llvm::seq(events.first, events.last))
    if (Overlaps::touchesMemory(search.context[id]) && search.context.budget.spend())
      finder.addFrom(id);
  return std::move(finder.found);
}

} // namespace fencelint::ordering
