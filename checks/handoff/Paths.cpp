#include "checks/handoff/Paths.h"

#include "llvm/ADT/DenseSet.h"

#include <deque>

namespace fencelint::handoff {
namespace {

using Kind = Event::Kind;

struct Step {
  EventId event;
  bool fenced;
  bool crossed; ///< Has passed a barrier.
};

/// Breadth first. `advance` may change a step, and says whether to go on from it.
void search(analysis::Flow &flow, Step start, analysis::Direction direction,
            llvm::function_ref<bool(Step &)> advance) {
  llvm::DenseSet<uint64_t> seen;
  for (std::deque<Step> work{start};
       !work.empty() && seen.size() < flow.horizon(start.event) && flow.spend(4);
       work.pop_front()) {
    for (EventId next : flow.next(work.front().event, direction)) {
      Step step{next, work.front().fenced, work.front().crossed};
      if (seen.insert(uint64_t(next) * 4 + (step.fenced ? 2 : 0) + (step.crossed ? 1 : 0)).second &&
          advance(step))
        work.push_back(step);
    }
  }
}

bool orders(const Event &event, Side side) {
  return side == Side::Release ? event.releases : event.acquires;
}

/// Whether a cluster spans the threads is not worked out, so it gets the benefit of the doubt.
bool spans(ThreadScope scope, ThreadScope needed) {
  return scope >= needed || (scope == ThreadScope::Cluster && needed == ThreadScope::Device);
}

class GapFinder {
public:
  GapFinder(analysis::AnalysisContext &context, const Signals &signals, EventId payload,
            EventId signal, const Requirement &requirement)
      : context(context), signals(signals), payload(payload), signal(signal),
        requirement(requirement) {
    analysis::Facts ofPayload = context.conditions.facts(context[payload].guard);
    ofPayload.merge(context.conditions.facts(requirement.assumed));
    addFacts(context.conditions.facts(context[signal].guard), nearSignal, nearPayload);
    context.conditions.resolve(ofPayload, nearPayload);
    addFacts(ofPayload, nearPayload, nearSignal);
  }

  Gap find() {
    search(context.flow, {payload, orders(context[signal], requirement.side), !requirement.barrier},
           requirement.side == Side::Release ? analysis::Direction::Forward
                                             : analysis::Direction::Backward,
           [&](Step &step) { return advance(step); });
    // Keep the fences that stand between the two, not those on paths that lead elsewhere.
    std::erase_if(gap.narrowFences, [&](EventId fence) {
      return !context.flow
                  .reach(fence,
                         requirement.side == Side::Release ? analysis::Direction::Forward
                                                           : analysis::Direction::Backward,
                         [&](EventId event) { return event == signal || event == payload; })
                  .contains(signal);
    });
    return gap;
  }

private:
  /// A fact about a thread's index holds only on its own side of a barrier. One that changes from
  /// iteration to iteration holds nowhere else, unless it is about the value just read.
  void addFacts(const analysis::Facts &facts, analysis::Facts &own, analysis::Facts &other) {
    for (auto fact : facts) {
      bool aboutSignal =
          requirement.side == Side::Acquire && context.values.flowsFrom(fact.first, signal);
      if (context.values.has(fact.first, analysis::ByIteration) && !aboutSignal &&
          !isSteady(fact.first))
        continue;
      own.insert(fact);
      if (!requirement.barrier || !context.values.has(fact.first, analysis::ByThreadIndex))
        other.insert(fact);
    }
  }

  /// Whether a term keeps its value on the direct way between the two events.
  bool isSteady(TermId term) const {
    bool direct = (requirement.side == Side::Release) == (payload < signal);
    auto leftOnTheWay = [&](EventId from, EventId to) {
      return llvm::any_of(context.flow.loopsAround(from), [&](int loop) {
        return (!direct || !context.graph.loops[loop].events.contains(to)) &&
               context.values.variesIn(term, loop, [](EventId) { return false; });
      });
    };
    return !leftOnTheWay(payload, signal) && !leftOnTheWay(signal, payload);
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

  bool advance(Step &step) {
    const Event &event = context[step.event];
    if (step.event == signal) {
      gap.fence |= !step.fenced;
      gap.barrier |= !step.crossed;
      return false;
    }
    switch (event.kind) {
    case Kind::Opaque:
      return false;
    case Kind::Assume:
      return !context.conditions.contradicts(step.crossed ? nearSignal : nearPayload, event.value);
    case Kind::Fence:
      if (orders(event, requirement.side) && !spans(event.scope, requirement.scope))
        gap.narrowFences.push_back(step.event);
      else
        step.fenced |= orders(event, requirement.side);
      break;
    case Kind::Barrier:
      if (requirement.withinBlock && event.scope == ThreadScope::Block)
        return false;
      step.crossed |= event.scope >= requirement.barrier;
      break;
    case Kind::Shuffle:
      // It holds the lanes together, which is enough if each has its own fence.
      step.crossed |= step.fenced && !orders(context[signal], requirement.side) &&
                      requirement.barrier == ThreadScope::Warp;
      break;
    case Kind::Access:
      if (!event.isStrong() || !context.sharing.mayBeWordOf(step.event, signal))
        break;
      if (takesOver(step.event))
        return false;
      step.fenced |= orders(event, requirement.side);
      break;
    default:
      break;
    }
    return !(step.fenced && step.crossed);
  }

  analysis::AnalysisContext &context;
  const Signals &signals;
  EventId payload;
  EventId signal;
  const Requirement &requirement;
  analysis::Facts nearPayload;
  analysis::Facts nearSignal;
  Gap gap;
};

} // namespace

void visitExposedAccesses(analysis::AnalysisContext &context, EventId signal, Side side,
                          ThreadScope scope, llvm::function_ref<void(EventId)> visit) {
  llvm::DenseSet<EventId> listed;
  Step start{signal, orders(context[signal], side),
             !context.conditions.isByLeaders(context[signal])};
  auto advance = [&](Step &step) {
    const Event &event = context[step.event];
    if (event.kind == Kind::Access && listed.insert(step.event).second)
      visit(step.event);
    // A fence beyond the barrier may be the leader's alone, which `findGap` has to judge.
    bool isEveryones = !step.crossed || start.crossed || !context.conditions.isByLeaders(event);
    step.fenced |= event.kind == Kind::Fence && orders(event, side) && spans(event.scope, scope) &&
                   isEveryones;
    step.crossed |= event.kind == Kind::Barrier && event.scope == ThreadScope::Block;
    return event.kind != Kind::Opaque && !(step.fenced && step.crossed);
  };
  if (!(start.fenced && start.crossed))
    search(context.flow, start,
           side == Side::Release ? analysis::Direction::Backward : analysis::Direction::Forward,
           advance);
}

Gap findGap(analysis::AnalysisContext &context, const Signals &signals, EventId payload,
            EventId signal, const Requirement &requirement) {
  return GapFinder(context, signals, payload, signal, requirement).find();
}

} // namespace fencelint::handoff
