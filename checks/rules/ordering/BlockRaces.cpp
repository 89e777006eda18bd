#include "checks/rules/ordering/BlockRaces.h"

#include "checks/rules/ordering/OwnValues.h"

#include "llvm/ADT/Sequence.h"

namespace fencelint::ordering {
namespace {

using analysis::Direction;
using analysis::Relation;

/// The events that some way reaches with no barrier for the whole block, each with whether all such
/// ways have one for the whole warp.
using Joins = std::map<EventId, bool>;

/// A texture is only read, and not from memory that its kernel writes.
bool mayTouchAnything(const Event &event) {
  return event.isUnseen() && event.mode != AccessMode::ReadOnlyCache;
}

bool touchesMemory(const Event &event) {
  return event.kind == Event::Kind::Access || mayTouchAnything(event);
}

class Finder {
public:
  Finder(Search &search, Parties &parties, EventRange events)
      : search(search), parties(parties), context(search.context), terms(context.graph.terms),
        events(events) {
    findCarvedRoots();
    llvm::copy_if(llvm::seq(events.first, events.last), std::back_inserter(untraced),
                  [&](EventId id) { return isUntraced(id); });
  }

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
  /// The arguments that the host takes from one allocation, at offsets that are not followed.
  void findCarvedRoots() {
    std::set<TermId> roots;
    for (EventId id : llvm::seq(events.first, events.last))
      if (context[id].kind == Event::Kind::Access)
        for (const analysis::Place &place : context.locations.of(context[id]).places)
          roots.insert(place.root);
    for (TermId root : roots)
      if (context.budget.spend(roots.size()) && llvm::any_of(roots, [&](TermId other) {
            return other != root && context.buffers.shareAllocation(root, other);
          }))
        carved.insert(root);
  }

  /// Where a published pointer leads is for its hand-off to judge.
  bool isUntraced(EventId id) {
    const Event &event = context[id];
    if (event.kind != Event::Kind::Access)
      return mayTouchAnything(event);
    return (context.sharing.mayLeadAnywhere(id) &&
            !context.values.has(event.address, analysis::ByStrongRead)) ||
           llvm::any_of(context.locations.of(event).places,
                        [&](const analysis::Place &place) { return carved.contains(place.root); });
  }

  /// Whether two events may be to one buffer, with no addresses that could be compared. A pointer
  /// is taken not to lead to where it was found.
  bool mayMeetAnyhow(EventId a, EventId b) {
    if (context[a].isUnseen() || context[b].isUnseen())
      return true;
    return !context.sharing.mayAlias(a, b) && context.sharing.mayBeDisguisedAlias(a, b) &&
           !context.values.flowsFrom(context[a].address, b) &&
           !context.values.flowsFrom(context[b].address, a);
  }

  llvm::SmallVector<EventId> rivalsOf(EventId first) {
    llvm::SmallVector<EventId> rivals;
    auto consider = [&](EventId other) {
      if (context.budget.spend() && touchesMemory(context[other]) && mayMeetAnyhow(first, other))
        rivals.push_back(other);
    };
    if (!context[first].isUnseen())
      llvm::append_range(rivals, context.sharing.aliasesBeside(first));
    if (isUntraced(first))
      llvm::for_each(llvm::seq(events.first, events.last), consider);
    else
      llvm::for_each(untraced, consider);
    llvm::erase_if(rivals, [&](EventId other) {
      return !context.budget.spend() || !mayConflict(first, other);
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

  /// The updates by which each thread comes to an access: a ticket in its address, or a claim that
  /// came out as one value.
  llvm::SmallVector<EventId> claimsOf(EventId access) {
    const Event &event = context[access];
    llvm::SmallVector<EventId> claims(context.values.sources(event.address));
    for (auto fact : context.conditions.facts(event.guard))
      if (terms[fact.first].op == Op::Equal)
        llvm::append_range(claims, context.values.sources(fact.first));
    llvm::erase_if(claims, [&](EventId read) {
      return !context[read].writes || hasMoreThreads(context, access, read);
    });
    return claims;
  }

  /// A block's own counter still has to be set up before its first ticket, and summed after its
  /// last. Whoever has the word, one look or exchange waits for none of the threads that write it,
  /// and a leader that changes it waits for none that look.
  bool synchronises(EventId access, EventId other) {
    const handoff::Signal *signal = search.signals.find(access);
    if (!signal || !context[other].isStrong())
      return false;
    if (!isBlocksOwn(context, access, other)) {
      if (isLook(context, access))
        return other < access
                   ? !context.flow.leads(other, access)
                   : !(hasMoreThreads(context, access, other) && context.flow.leads(access, other));
      return context[access].rmw != RmwKind::Exchange || signal->waits() || access <= other ||
             !combines(context[other].rmw);
    }
    return !isLook(context, access) &&
           (!context[access].writes || signal->waits() ||
            search.signals.gate(*signal, other).kind == handoff::Gate::Kind::Branch);
  }

  /// No barrier parts a store from itself within a round. It is plainly wrong only where each
  /// thread has a value of its own, for a place that no data picks.
  bool isHarmlessToItself(EventId store) {
    const Event &event = context[store];
    return context.flow.leads(store, store)
               ? !context.values.has(event.value, analysis::Divergent | analysis::ByIteration)
               : !context.values.has(event.value, analysis::ByThreadIndex) ||
                     context.values.has(event.address, analysis::ByMemory);
  }

  /// Whether it matters which comes first.
  bool mayConflict(EventId a, EventId b) {
    if (context[a].isUnseen() || context[b].isUnseen())
      return a != b || context.flow.leads(a, a);
    return (context[a].writes || context[b].writes) && !(a == b && isHarmlessToItself(a)) &&
           !commute(a, b) && !synchronises(a, b) && !synchronises(b, a) && !areOwnPlaces(a, b);
  }

  /// An update whose result is used may be there to read what the others have gathered.
  bool commute(EventId a, EventId b) {
    const Event &one = context[a];
    const Event &other = context[b];
    return combines(one.rmw) && combines(other.rmw) &&
           (one.syntax == other.syntax ||
            (!context.values.isUsed(a) && !context.values.isUsed(b) &&
             (one.rmw == other.rmw || (counts(one.rmw) && counts(other.rmw)))));
  }

  /// One word gives each thread a place of its own, but not the places around it. Two words may
  /// give out the same, and so does one that counts both ways.
  bool areOwnPlaces(EventId a, EventId b) {
    bool isOnePlace = context[a].address == context[b].address;
    if (!isOnePlace && context.locations.of(context[a]).isShared())
      return false;
    llvm::SmallVector<EventId> others = claimsOf(b);
    return llvm::any_of(claimsOf(a), [&](EventId claim) {
      return isOnePlace
                 ? llvm::is_contained(others, claim)
                 : !llvm::is_contained(others, claim) && llvm::any_of(others, [&](EventId other) {
                     return context[claim].address == context[other].address &&
                            countsDown(context[claim], terms) == countsDown(context[other], terms);
                   });
    });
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

  /// Two pointers that trade buffers each round are apart within one.
  bool haveTraded(EventId first, EventId second, int loop) {
    auto pointerOf = [&](EventId access) {
      TermId pointer = context[access].address;
      while (terms[pointer].op == Op::Offset || terms[pointer].op == Op::Member)
        pointer = terms[pointer].a;
      return pointer;
    };
    TermId one = pointerOf(first);
    TermId other = pointerOf(second);
    return loop >= 0 && one != other && terms[one].op == Op::LoopValue &&
           terms[other].op == Op::LoopValue && terms[one].b == other && terms[other].b == one &&
           context.graph.loops[terms[one].value].events.contains(
               context.graph.loops[loop].events.first);
  }

  bool meet(EventId first, EventId second, Relation relation) {
    int loop = loopInStep(first, second, relation);
    return !haveTraded(first, second, loop) &&
           context.conflicts.inStep(loop, first, second, relation).isPossible();
  }

  /// Whether barriers for parts of the block join each thread of one event to the only one of
  /// another.
  bool isJoinedToOne(EventId many, EventId one, Direction direction) {
    const analysis::Runners &runners = context.threads.runnersOf(context[one]);
    return many != one && runners.threads.count() == 1 && !runners.isGuessed &&
           context.barriers.joinedAnywhere({.payload = many,
                                            .signal = one,
                                            .towardsSignal = direction,
                                            .scope = ThreadScope::Block,
                                            .staysInRound = true}) == analysis::Joined::Yes;
  }

  void add(EventId first, EventId second, bool isJoinedInWarp) {
    bool isAnyhow = mayMeetAnyhow(first, second);
    if (isAnyhow ? !context.conflicts.mayShareBlock(first, second)
                 : !context.conflicts.mayMeet(first, second, Relation::SameBlock))
      return;
    bool isInWarp = !isJoinedInWarp && (isAnyhow || meet(first, second, Relation::SameWarp));
    bool isAcrossWarps = isAnyhow || meet(first, second, Relation::OtherWarp);
    if ((isInWarp || isAcrossWarps) &&
        !(first < second && (isJoinedToOne(first, second, Direction::Forward) ||
                             isJoinedToOne(second, first, Direction::Backward))))
      found.push_back(
          {first, second, isAcrossWarps ? ThreadScope::Block : ThreadScope::Warp, isInWarp});
  }

  Search &search;
  Parties &parties;
  analysis::AnalysisContext &context;
  Terms &terms;
  EventRange events;
  std::set<TermId> carved;
  std::vector<EventId> untraced;
  std::map<EventId, Joins> knownJoins;
  std::map<std::pair<EventId, EventId>, llvm::DenseSet<EventId>>
      inRound; ///< Short of a loop's head.
};

} // namespace

bool isBlocksOwn(analysis::AnalysisContext &context, EventId a, EventId b) {
  return !context.conflicts.mayMeet(a, b, Relation::OtherBlock);
}

bool hasMoreThreads(analysis::AnalysisContext &context, EventId a, EventId b) {
  return context.threads.runnersOf(context[a])
      .threads.test(context.threads.runnersOf(context[b]).threads);
}

bool isLook(analysis::AnalysisContext &context, EventId access) {
  // A bound on a loop's counter is no wait.
  auto polls = [&](int loop) {
    return llvm::any_of(context.graph.loops[loop].exits, [&](TermId exit) {
      return llvm::any_of(context.conditions.leaves(context.graph.terms[exit].b), [&](auto leaf) {
        return context.values.flowsFrom(leaf.first, access) &&
               !variesIn(context.graph, leaf.first, loop, [](EventId) { return true; });
      });
    });
  };
  return !context[access].writes && llvm::none_of(context.flow.loopsAround(access), polls);
}

std::vector<BlockRace> findBlockRaces(Search &search, Parties &parties, unsigned entry) {
  EventRange events = search.context.graph.entries[entry].events;
  Finder finder(search, parties, events);
  for (EventId id : llvm::seq(events.first, events.last))
    if (touchesMemory(search.context[id]) && search.context.budget.spend())
      finder.addFrom(id);
  return std::move(finder.found);
}

} // namespace fencelint::ordering
