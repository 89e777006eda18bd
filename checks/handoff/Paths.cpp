#include "checks/handoff/Paths.h"

#include "checks/handoff/ThreadOrder.h"

#include "llvm/ADT/DenseSet.h"

namespace fencelint::handoff {
namespace {

using Kind = Event::Kind;

using analysis::Joined;
using analysis::Step;

/// What a path has passed.
enum Mark : uint8_t {
  Fenced = 1,
  Crossed = 2, ///< A barrier between the payload's threads and the signal's.
  Hidden = 4,  ///< Unknown code, which may hold either.
  Ordered = Fenced | Crossed,
};

void mark(Step &step, Mark what, bool holds) { step.marks |= holds ? what : 0; }
bool has(const Step &step, Mark what) { return (step.marks & what) == what; }

Step startAt(EventId event, bool isFenced, bool isCrossed) {
  Step step{event};
  mark(step, Fenced, isFenced);
  mark(step, Crossed, isCrossed);
  return step;
}

/// Whether a cluster spans the threads is not worked out, so it gets the benefit of the doubt.
bool spans(ThreadScope scope, ThreadScope needed) {
  return scope >= needed || (scope == ThreadScope::Cluster && needed == ThreadScope::Device);
}

/// Whether an event is a barrier that orders its threads' accesses across the whole of a scope. Who
/// takes part in an mbarrier is not worked out.
bool isBarrierOver(const Event &event, ThreadScope scope) {
  if (event.address && (event.arrives() || event.waits()))
    return spans(event.scope, scope);
  return event.waits() && !event.participants && spans(event.scope, scope);
}

class GapFinder {
public:
  GapFinder(analysis::AnalysisContext &context, const Signals &signals, EventId payload,
            EventId signal, const Requirement &requirement)
      : context(context), signals(signals), payload(payload), signal(signal),
        requirement(requirement) {
    analysis::Facts ofPayload = context.conditions.facts(context[payload].guard);
    ofPayload.merge(context.conditions.facts(requirement.assumed));
    addFacts(context.conditions.facts(context[signal].guard), nearSignal, nearPayload,
             /*followSignal=*/false);
    context.conditions.resolve(ofPayload, nearPayload);
    addFacts(ofPayload, nearPayload, nearSignal, requirement.side == Side::Acquire);
  }

  Gap find() {
    bool isRelease = requirement.side == Side::Release;
    context.flow.search(
        startAt(payload, orders(context[signal], requirement.side), !requirement.barrier),
        towardsSignal(requirement.side), [&](Step &step) { return advance(step); });
    gap.barrier |= requirement.barrier && !gap && !hidden && standsApart();
    if (requirement.barrier)
      checkThreads();
    // Keep what stands between the two, not what is on paths that lead elsewhere.
    auto isElsewhere = [&](EventId event) {
      return !context.flow.leads(isRelease ? event : signal, isRelease ? signal : event,
                                 [&](EventId id) { return id == signal || id == payload; });
    };
    if (!gap && hidden) {
      hidden.hiddenBy = *llvm::min_element(unknown, [&](EventId a, EventId b) {
        return std::pair(isElsewhere(a), a) < std::pair(isElsewhere(b), b);
      });
      return hidden;
    }
    std::erase_if(gap.narrowFences, isElsewhere);
    return gap;
  }

  /// Whether the payload's threads take no branch to the signal, and do nothing at all that those
  /// who do could wait for.
  bool standsApart() {
    bool isRelease = requirement.side == Side::Release;
    auto mayOrder = [&](EventId id) {
      const Event &event = context[id];
      return mayJoin(id) || event.isStrong() || event.kind == Kind::Unknown ||
             event.kind == Kind::Shuffle;
    };
    bool isSilent = true;
    context.flow.search({payload}, towardsSignal(requirement.side), [&](const Step &step) {
      return !isOthers(context[step.event]) &&
             (isSilent &= step.event != signal && !mayOrder(step.event));
    });
    auto leadsElsewhere = [&](EventId id) {
      const Event &event = context[id];
      return mayJoin(id) ||
             (event.kind == Kind::Assume && !context.threads.testsIndex(event.value, event.entry) &&
              context.conditions.contradicts(nearPayload, event.value));
    };
    return isSilent &&
           context.flow.leads(isRelease ? payload : signal, isRelease ? signal : payload,
                              leadsElsewhere) &&
           context.conflicts.mayShareBlock(payload, signal);
  }

  std::set<TermId> fenceConditions; ///< Of the fences that only some paths pass.

private:
  analysis::Barriers::Query barrierQuery() const {
    return {payload, signal, towardsSignal(requirement.side),
            requirement.barrier.value_or(ThreadScope::Warp)};
  }

  /// Whether an event is a barrier that may take the payload's threads nearer to the signal's.
  bool mayJoin(EventId id) {
    return (context[id].arrives() || context[id].waits()) &&
           context.barriers.joinedAt(id, barrierQuery()) != Joined::No;
  }

  bool leadsToSignal(EventId event) {
    return requirement.side == Side::Release ? context.flow.leads(event, signal)
                                             : context.flow.leads(signal, event);
  }

  /// A path does not know which threads take it, and none joins two arms of a branch. So there, and
  /// where barriers are for part of a block, the answer is checked thread by thread.
  void checkThreads() {
    bool isBeside = !gap && !hidden && requirement.scope > ThreadScope::Block &&
                    (requirement.isBeside || (!isAnswered && !leadsToSignal(payload)));
    if (!gap.barrier && !hidden.barrier && !crossing && !isBeside)
      return;
    analysis::Barriers::Query query = barrierQuery();
    if (isBeside) {
      crossing = crossing ? crossing : partialBarrierFor(context, query);
      noteUnknownCode();
    }
    query.staysInRound = isBeside;
    Joined joined = context.barriers.joinedAnywhere(query);
    if (isBeside && joined == Joined::No && mayHaveOtherSignal(context, signals, query))
      return;
    query.staysInRound &= joined != Joined::No;
    Gap &found = unknown.empty() ? gap : hidden;
    auto isFence = [&](EventId id) {
      return context[id].kind == Kind::Fence
                 ? passFence(id)
                 : isOnWord(id) && orders(context[id], requirement.side);
    };
    if (((crossing && !isAnswered) || isBeside) && !gap.fence &&
        requirement.scope > ThreadScope::Block && !orders(context[signal], requirement.side))
      found.fence |= leavesThreadUnfenced(context, query, isFence);
    if (joined >= Joined::Presumed) {
      gap.barrier = hidden.barrier = false;
      return;
    }
    if (!crossing && !isBeside)
      return;
    // A signal in a loop may be for an earlier round's data.
    query.staysInRound = false;
    query.trustsBranches = true;
    joined = context.barriers.joinedAnywhere(query);
    if (joined == Joined::No) {
      found.barrier = true;
    } else if (crossing && (joined == Joined::Unknown || isCrossingInDoubt || isBeside)) {
      hidden.barrier = true;
      unknown.push_back(*crossing);
    }
  }

  /// For a payload with no path of its own: what is unknown on the signal's.
  void noteUnknownCode() {
    context.flow.search({signal}, towardsPayload(requirement.side), [&](const Step &step) {
      if (context[step.event].kind == Kind::Unknown)
        unknown.push_back(step.event);
      return true;
    });
  }

  /// Whether the indices of the payload's threads keep them from an event. Going backwards, a
  /// search meets a branch's events before its condition.
  bool isOthers(const Event &event) {
    return llvm::any_of(context.conditions.facts(event.guard), [&](auto fact) {
      return !context.values.has(fact.first, analysis::ByIteration | analysis::ByMemory) &&
             context.conditions.contradicts(
                 nearPayload,
                 fact.second ? fact.first : context.graph.terms.apply(Op::Not, fact.first));
    });
  }

  /// A fact about a thread's index holds only on its own side of a barrier. One that changes from
  /// iteration to iteration holds nowhere else, unless it is about the value just read.
  void addFacts(const analysis::Facts &facts, analysis::Facts &own, analysis::Facts &other,
                bool followSignal) {
    for (auto fact : facts) {
      bool aboutSignal = followSignal && context.values.flowsFrom(fact.first, signal);
      if (context.values.has(fact.first, analysis::ByIteration) && !aboutSignal &&
          !isSteady(fact.first))
        continue;
      own.insert(fact);
      if (!requirement.barrier || !context.threads.testsIndex(fact.first, context[signal].entry))
        other.insert(fact);
    }
  }

  /// Whether a term keeps its value on the direct way between the two events.
  bool isSteady(TermId term) const {
    bool direct = (requirement.side == Side::Release) == (payload < signal);
    auto leftOnTheWay = [&](EventId from, EventId to) {
      return llvm::any_of(context.flow.loopsAround(from), [&](int loop) {
        return (!direct || !context.graph.loops[loop].events.contains(to)) &&
               variesIn(context.graph, term, loop, [](EventId) { return false; });
      });
    };
    return !leftOnTheWay(payload, signal) && !leftOnTheWay(signal, payload);
  }

  /// An access releases or acquires only for its own word, and not for the rest of its array.
  bool isOnWord(EventId id) {
    return context[id].isStrong() && context.sharing.mayBeWordOf(id, signal) &&
           (!requirement.isForEdit ||
            context.forms.of(context[id].address) == context.forms.of(context[signal].address));
  }

  /// Whether an access to the signal's word, nearer the payload, answers for it instead: a later
  /// wait, or an earlier store whose value cannot be told from the signal's.
  bool takesOver(EventId id) const {
    const Event &event = context[id];
    if (requirement.side == Side::Release)
      return !event.reads && event.address == context[signal].address &&
             !context.graph.terms.constantOf(event.value);
    const Signal *later = signals.find(id);
    return later && later->waits();
  }

  void passBarrier(Step &step) {
    Joined joined = context.barriers.joinedAt(step.event, barrierQuery());
    mark(step, Crossed, joined != Joined::No);
    if (joined == Joined::No || context[step.event].address ||
        context.barriers.isForAll(context[step.event], context[signal]))
      return;
    if (!crossing || (joined == Joined::Unknown && !isCrossingInDoubt))
      crossing = step.event;
    isCrossingInDoubt |= joined == Joined::Unknown;
  }

  /// Whether a fence is enough. Notes one that would be but for its scope.
  bool passFence(EventId id) {
    const Event &fence = context[id];
    if (!orders(fence, requirement.side) ||
        (fence.space != AddressSpace::Generic &&
         context.locations.of(context[payload]).space == AddressSpace::Global))
      return false;
    if (!requirement.takesAnyFence && !spans(fence.scope, requirement.scope)) {
      if (!llvm::is_contained(gap.narrowFences, id))
        gap.narrowFences.push_back(id);
      return false;
    }
    if (fence.guard != context.graph.terms.commonGuard(fence.guard, context[signal].guard))
      fenceConditions.insert(context.graph.terms[fence.guard].b);
    return true;
  }

  bool advance(Step &step) {
    const Event &event = context[step.event];
    if (step.event == signal) {
      if (!has(step, Crossed) && isOthers(event))
        return false;
      Gap &found = has(step, Hidden) ? hidden : gap;
      found.fence |= !has(step, Fenced);
      found.barrier |= !has(step, Crossed);
      return false;
    }
    if (requirement.side == Side::Release ? !context.flow.mayLead(step.event, signal)
                                          : !context.flow.mayLead(signal, step.event))
      return false;
    switch (event.kind) {
    case Kind::Unknown:
      unknown.push_back(step.event);
      mark(step, Hidden, true);
      break;
    case Kind::Assume:
      return !context.conditions.contradicts(has(step, Crossed) ? nearSignal : nearPayload,
                                             event.value);
    case Kind::Fence:
      mark(step, Fenced, passFence(step.event));
      break;
    case Kind::Barrier:
    case Kind::Arrive:
    case Kind::Wait:
      if (isBarrierOver(event, requirement.scope) && !requirement.leavesGrid &&
          !(requirement.isForEdit && event.address)) {
        isAnswered = true;
        return false;
      }
      if (!has(step, Crossed))
        passBarrier(step);
      break;
    case Kind::Shuffle:
      // It holds the lanes together, which is enough if each has its own fence.
      mark(step, Crossed,
           has(step, Fenced) && !orders(context[signal], requirement.side) &&
               requirement.barrier == ThreadScope::Warp);
      break;
    case Kind::Access:
      if (!isOnWord(step.event))
        break;
      if (takesOver(step.event)) {
        isAnswered = true;
        return false;
      }
      mark(step, Fenced, orders(event, requirement.side));
      break;
    default:
      break;
    }
    return !has(step, Ordered);
  }

  analysis::AnalysisContext &context;
  const Signals &signals;
  EventId payload;
  EventId signal;
  const Requirement &requirement;
  analysis::Facts nearPayload;
  analysis::Facts nearSignal;
  Gap gap;
  Gap hidden; ///< What the paths through unknown code lack.
  std::vector<EventId> unknown;
  std::optional<EventId> crossing; ///< A barrier for part of the block, at which some path crossed.
  bool isCrossingInDoubt = false;
  bool isAnswered = false; ///< Some path ended at a wider barrier, or at an access that takes over.
};

} // namespace

void visitExposedAccesses(analysis::AnalysisContext &context, EventId signal, Side side,
                          ThreadScope scope, llvm::function_ref<bool(EventId)> visit) {
  llvm::DenseSet<EventId> listed;
  bool goesOn = true;
  Step start = startAt(signal, orders(context[signal], side),
                       !context.threads.signalsForOthers(context[signal]));
  auto advance = [&](Step &step) {
    const Event &event = context[step.event];
    if (goesOn && event.kind == Kind::Access && listed.insert(step.event).second)
      goesOn = visit(step.event);
    // A fence beyond the barrier may be the leader's alone, which `findGap` has to judge.
    mark(step, Fenced,
         event.kind == Kind::Fence && orders(event, side) && spans(event.scope, scope) &&
             event.space == AddressSpace::Generic &&
             (!has(step, Crossed) || has(start, Crossed) || !context.threads.isByLeaders(event)));
    mark(step, Crossed, event.isBlockBarrier());
    return goesOn && !has(step, Ordered) && !isBarrierOver(event, scope);
  };
  if (!has(start, Ordered))
    context.flow.search(start, towardsPayload(side), advance);
}

Gap findGap(analysis::AnalysisContext &context, const Signals &signals, EventId payload,
            EventId signal, const Requirement &requirement) {
  GapFinder finder(context, signals, payload, signal, requirement);
  Gap gap = finder.find();
  // A path does not remember the branches that it took, so it may have gone round one fence under a
  // condition and round another under the opposite.
  Terms &terms = context.graph.terms;
  auto lacksFenceIf = [&](TermId condition) {
    Requirement narrower = requirement;
    narrower.assumed =
        requirement.assumed ? terms.apply(Op::And, requirement.assumed, condition) : condition;
    return GapFinder(context, signals, payload, signal, narrower).find().fence;
  };
  for (TermId condition : finder.fenceConditions)
    if (TermId opposite = terms.apply(Op::Not, condition);
        gap.fence && condition < opposite && finder.fenceConditions.contains(opposite))
      gap.fence = lacksFenceIf(condition) || lacksFenceIf(opposite);
  return gap;
}

} // namespace fencelint::handoff
