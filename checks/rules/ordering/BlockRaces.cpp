#include "checks/rules/ordering/BlockRaces.h"

#include "checks/rules/ordering/OwnValues.h"

#include "llvm/ADT/Sequence.h"

namespace fencelint::ordering {
namespace {

using analysis::Direction;
using analysis::Relation;

class Finder {
public:
  Finder(Search &search, const std::set<EventId> &data)
      : search(search), context(search.context), terms(context.graph.terms), data(data) {}

  void addFrom(EventId first) {
    llvm::SmallVector<EventId> rivals;
    llvm::copy_if(
        context.sharing.aliasesBeside(first), std::back_inserter(rivals),
        [&](EventId other) { return context.budget.spend() && mayConflict(first, other); });
    if (rivals.empty())
      return;
    std::map<EventId, bool> joins = joinsAfter(first);
    for (EventId second : rivals) {
      bool isBeside = !areInSequence(first, second) &&
                      !context.threads.areInOtherBlocks(context[first], context[second]);
      bool hasMovedOn = second < first && context[first].address == context[second].address &&
                        isNewEachRound(context, first);
      if (auto join = joins.find(second); isBeside || (join != joins.end() && !hasMovedOn))
        add(first, second, !isBeside && join->second);
    }
  }

  std::vector<BlockRace> found;

private:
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
      return !context[read].writes || context.threads.runnersOf(event).threads.test(
                                          context.threads.runnersOf(context[read]).threads);
    });
    return claims;
  }

  /// Shared memory that is carved by hand too often only seems to be overwritten, and so does the
  /// volatile memory of a warp's reduction.
  bool isInSharedArray(EventId access) {
    auto isCarved = [&](EventId id) {
      return llvm::any_of(carvingOf(context[id].address).atoms(),
                          [&](TermId atom) { return !analysis::isLaunchRegister(terms[atom].op); });
    };
    auto [entry, isNew] = inSharedArray.try_emplace(access);
    if (isNew)
      entry->second = context.locations.of(context[access]).isShared() &&
                      context[access].mode != AccessMode::Volatile &&
                      llvm::none_of(context.sharing.aliasesBeside(access), isCarved);
    return entry->second;
  }

  /// A block's own counter still has to be set up before its first ticket, and summed after its
  /// last.
  bool synchronises(EventId access, EventId other) {
    const handoff::Signal *signal = search.signals.find(access);
    if (!signal || !isBlocksOwn(context, access, other))
      return signal;
    return !isLook(context, access) &&
           (!context[access].writes || signal->waits() ||
            search.signals.gate(*signal, other).kind == handoff::Gate::Kind::Branch);
  }

  /// Whether it matters which comes first.
  bool mayConflict(EventId a, EventId b) {
    bool isSought =
        data.contains(a) || data.contains(b) || (isInSharedArray(a) && isInSharedArray(b))
            ? context[a].writes || context[b].writes
            : (context[a].writes && context[b].reads) ||
                  (context[a].reads && context[b].writes &&
                   !context.locations.of(context[a]).isShared());
    if (!isSought || synchronises(a, b) || synchronises(b, a))
      return false;
    bool storesOneValue = a == b && !context.values.has(context[a].value, analysis::Divergent);
    return !commute(a, b) && !storesOneValue && !areOwnPlaces(a, b) && !endsBefore(a, b) &&
           !endsBefore(b, a);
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

  /// One word gives each thread a place of its own, but not the places around it, and two words
  /// may give out the same.
  bool areOwnPlaces(EventId a, EventId b) {
    bool isOnePlace = context[a].address == context[b].address;
    if (!isOnePlace && context.locations.of(context[a]).isShared())
      return false;
    llvm::SmallVector<EventId> others = claimsOf(b);
    return llvm::any_of(claimsOf(a), [&](EventId claim) {
      return isOnePlace
                 ? llvm::is_contained(others, claim)
                 : !llvm::is_contained(others, claim) && llvm::any_of(others, [&](EventId other) {
                     return context.sharing.mayAlias(claim, other);
                   });
    });
  }

  /// The steps from a buffer to an array in it: those that all threads take before they index.
  Polynomial carvingOf(TermId address) {
    Polynomial carving;
    if (terms[address].op != Op::Offset || terms[terms[address].b].op != Op::Add)
      return carving;
    llvm::SmallVector<TermId> steps{terms[address].b};
    while (!steps.empty()) {
      TermId step = steps.pop_back_val();
      if (context.values.traits(step) == 0)
        carving.add(context.forms.polynomialOf(step), 1);
      else if (terms[step].op == Op::Add)
        llvm::append_values(steps, terms[step].a, terms[step].b);
    }
    return carving;
  }

  /// Whether an access is to an array whose size comes from run time, with its index tested against
  /// that size, and another to an array that starts beyond it.
  bool endsBefore(EventId lower, EventId upper) {
    Polynomial gap = carvingOf(context[upper].address);
    gap.add(carvingOf(context[lower].address), -1);
    return !gap.isConstant() &&
           llvm::any_of(context.conditions.facts(context[lower].guard), [&](auto fact) {
             Term test = terms[fact.first];
             if (test.op != Op::Less || !fact.second || context.values.traits(test.a) == 0)
               return false;
             const Polynomial &size = context.forms.polynomialOf(test.b);
             return !size.isConstant() && llvm::all_of(size, [&](const auto &summand) {
               auto part = gap.find(summand.first);
               return part != gap.end() && summand.second > 0 &&
                      part->second / summand.second >= std::min(context[lower].size, 4U);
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

  /// The events that some way reaches with no barrier for the whole block, each with whether
  /// all such ways have one for the whole warp.
  std::map<EventId, bool> joinsAfter(EventId first) {
    constexpr uint8_t joinedInWarp = 1;
    std::map<EventId, bool> joins;
    context.flow.search({first}, Direction::Forward, [&](analysis::Step &step) {
      const Event &event = context[step.event];
      joins.try_emplace(step.event, true).first->second &= step.marks == joinedInWarp;
      step.marks |= joinsWarp(event) ? joinedInWarp : 0;
      return !event.waits() || event.scope < ThreadScope::Block || event.participants ||
             event.address;
    });
    return joins;
  }

  /// Two pointers that trade buffers each round are apart within one.
  bool haveTraded(EventId first, EventId second) {
    auto pointerOf = [&](EventId access) {
      TermId pointer = context[access].address;
      while (terms[pointer].op == Op::Offset || terms[pointer].op == Op::Member)
        pointer = terms[pointer].a;
      return pointer;
    };
    TermId one = pointerOf(first);
    TermId other = pointerOf(second);
    return first < second && one != other && terms[one].op == Op::LoopValue &&
           terms[other].op == Op::LoopValue && terms[one].b == other && terms[other].b == one &&
           context.graph.loops[terms[one].value].events.contains(second);
  }

  /// A block's threads seldom talk through global memory, so a limit of the solver is no race
  /// there.
  bool meet(EventId first, EventId second, Relation relation) {
    analysis::Conflict conflict = context.conflicts.between(first, second, relation);
    return conflict.isPossible() &&
           (context.locations.of(context[first]).isShared() ||
            (conflict.doubt != analysis::Conflict::Doubt::Limit && !haveTraded(first, second)));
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
    // Volatile accesses are no data race, and a warp's reduction in place is no part of a hand-off.
    bool areVolatile =
        context[first].mode == AccessMode::Volatile && context[second].mode == AccessMode::Volatile;
    bool isInPlace =
        areVolatile &&
        llvm::any_of(context.values.sources(context[first].value), [&](EventId source) {
          return context[source].address == context[first].address;
        });
    bool mayBeInOneWarp = !isJoinedInWarp && !isInPlace;
    if (!meet(first, second, mayBeInOneWarp ? Relation::SameBlock : Relation::OtherWarp) ||
        (first < second && (isJoinedToOne(first, second, Direction::Forward) ||
                            isJoinedToOne(second, first, Direction::Backward))))
      return;
    found.push_back(
        {first, second,
         meet(first, second, Relation::OtherWarp) ? ThreadScope::Block : ThreadScope::Warp,
         mayBeInOneWarp && meet(first, second, Relation::SameWarp)});
  }

  Search &search;
  analysis::AnalysisContext &context;
  Terms &terms;
  const std::set<EventId> &data;
  std::map<EventId, bool> inSharedArray;
  std::map<std::pair<EventId, EventId>, llvm::DenseSet<EventId>>
      inRound; ///< Short of a loop's head.
};

} // namespace

bool isBlocksOwn(analysis::AnalysisContext &context, EventId a, EventId b) {
  return !context.conflicts.mayMeet(a, b, Relation::OtherBlock);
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

std::vector<BlockRace> findBlockRaces(Search &search, unsigned entry,
                                      const std::set<EventId> &data) {
  Finder finder(search, data);
  EventRange events = search.context.graph.entries[entry].events;
  for (EventId id : llvm::seq(events.first, events.last))
    if (search.context[id].kind == Event::Kind::Access && search.context.budget.spend())
      finder.addFrom(id);
  return std::move(finder.found);
}

} // namespace fencelint::ordering
