#include "checks/rules/tighten/Retries.h"

#include "llvm/ADT/Sequence.h"

namespace fencelint::tighten {
namespace {

using Kind = Event::Kind;

/// The innermost loop around a read, of which all rounds but the last are to be dropped.
class RetryLoop {
public:
  RetryLoop(analysis::AnalysisContext &context, EventId read, int index)
      : context(context), terms(context.graph.terms), read(read), index(index),
        loop(context.graph.loops[index]) {
    for (EventId id : llvm::seq(loop.events.first, loop.events.last))
      if (context[id].kind == Kind::Assume && onlyPrintsAndEnds(id) &&
          !llvm::is_contained(loop.exits, context[id].guard))
        notTrapping.insert(terms.apply(Op::Not, context[id].value));
  }

  bool onlyPrintsAndEnds(EventId id) const {
    return llvm::all_of(context.flow.next(id, analysis::Direction::Forward), [&](EventId next) {
      return context[next].kind == Kind::Print && loop.events.contains(next) &&
             onlyPrintsAndEnds(next);
    });
  }

  /// Whether an event says why its thread is about to trap.
  bool isLastWords(EventId id) const {
    return context[id].kind == Kind::Print &&
           notTrapping.contains(terms.apply(Op::Not, terms[context[id].guard].b));
  }

  /// The conditions that a guard adds within the loop, apart from those that only avoid a trap.
  llvm::SmallVector<TermId> conditionsOf(TermId guard) const {
    llvm::SmallVector<TermId> conditions;
    for (; guard && guard != loop.guard; guard = terms[guard].a)
      if (!notTrapping.contains(terms[guard].b))
        conditions.push_back(terms[guard].b);
    return conditions;
  }

  /// The events of the loop that other threads, or a later round, could notice.
  std::vector<EventId> effects() const {
    std::vector<EventId> found;
    for (EventId id : llvm::seq(loop.events.first, loop.events.last)) {
      const Event &event = context[id];
      bool isSilent = event.kind == Kind::Access
                          ? !event.writes
                          : llvm::is_contained({Kind::Join, Kind::Assume, Kind::Fence}, event.kind);
      if (!isSilent && id != read && !isLastWords(id))
        found.push_back(id);
    }
    return found;
  }

  /// Visits every term that bears on what the entry point does, other than by ending the loop.
  void walkWhatMatters(std::vector<TermId> roots, llvm::function_ref<void(TermId)> visit) const {
    EventRange events = context.graph.entries[context[read].entry].events;
    context.budget.spend(events.last - events.first);
    for (EventId id : llvm::seq(events.first, events.last)) {
      const Event &event = context[id];
      bool isInside = loop.events.contains(id);
      if (isInside && (event.kind == Kind::Assume || event.kind == Kind::Join || isLastWords(id)))
        continue;
      llvm::append_values(roots, event.address, event.value, event.expected);
      if (isInside)
        llvm::append_range(roots, conditionsOf(event.guard));
    }
    walk(terms, roots, [&](TermId part, TermStack &) {
      visit(part);
      return true;
    });
  }

  bool isVariable(TermId term) const {
    return terms[term].op == Op::LoopValue && terms[term].value == index;
  }

  /// Whether a round that fails leaves one of the loop's variables as it was.
  bool isKeptOnFailure(TermId variable) const {
    bool isKept = true;
    walk(terms, terms[variable].b, [&](TermId part, TermStack &more) {
      Term choice = terms[part];
      isKept &= part == variable || choice.op == Op::Select;
      if (choice.op == Op::Select && !provesSuccess(context, choice.a, read))
        more.push_back(choice.b);
      if (choice.op == Op::Select && !provesSuccess(context, terms.apply(Op::Not, choice.a), read))
        more.push_back(choice.c);
      return false;
    });
    return isKept;
  }

  bool isRetriedToSuccess() const {
    auto succeeds = [&](TermId condition) { return provesSuccess(context, condition, read); };
    // A variable may tell of an earlier round's success, which does not excuse this one's effects.
    auto succeedsNow = [&](TermId condition) {
      bool isEarlier = false;
      walk(terms, condition,
           [&](TermId part, TermStack &) { return !(isEarlier |= isVariable(part)); });
      return !isEarlier && succeeds(condition);
    };
    std::vector<TermId> exits;
    for (TermId exit : loop.exits) {
      if (llvm::none_of(conditionsOf(exit), succeeds))
        return false;
      llvm::append_range(exits, conditionsOf(exit));
    }
    bool isPure = llvm::all_of(effects(), [&](EventId effect) {
      return llvm::any_of(conditionsOf(context[effect].guard), succeedsNow);
    });
    walkWhatMatters(exits,
                    [&](TermId part) { isPure &= !isVariable(part) || isKeptOnFailure(part); });
    return isPure;
  }

  bool waitsFor(int64_t value) const {
    if (loop.exits.size() != 1 || !effects().empty() || !conditionsOf(context[read].guard).empty())
      return false;
    bool isPure = llvm::all_of(conditionsOf(loop.exits.front()), [&](TermId condition) {
      return context.conditions.valueIf(condition, read, value) == 1;
    });
    TermId result = terms.make(Op::Read, read);
    walkWhatMatters({}, [&](TermId part) { isPure &= part != result && !isVariable(part); });
    return isPure;
  }

private:
  analysis::AnalysisContext &context;
  Terms &terms;
  EventId read;
  int index;
  const Loop &loop;
  llvm::SmallDenseSet<TermId> notTrapping;
};

std::optional<RetryLoop> loopOf(analysis::AnalysisContext &context, EventId read) {
  llvm::SmallVector<int, 4> loops = context.flow.loopsAround(read);
  if (loops.empty() || variesIn(context.graph, context[read].address, loops.front()))
    return std::nullopt;
  return RetryLoop(context, read, loops.front());
}

} // namespace

bool provesSuccess(analysis::AnalysisContext &context, TermId condition, EventId attempt) {
  const Event &event = context[attempt];
  Terms &terms = context.graph.terms;
  TermId result = terms.make(Op::Read, attempt);
  if (!context.values.flowsFrom(condition, attempt))
    return false;
  return llvm::any_of(context.conditions.facts(condition), [&](auto fact) {
    Term test = terms[fact.first];
    if (test.op != Op::Equal || test.type.bits != event.valueType().bits ||
        (test.a != result && test.b != result))
      return false;
    TermId other = test.a == result ? test.b : test.a;
    if (event.rmw == RmwKind::CompareAndSwap)
      return fact.second && other == event.expected;
    return event.rmw == RmwKind::Exchange && terms.constantOf(event.value) &&
           terms.constantOf(other) && fact.second != (other == event.value);
  });
}

bool isRetriedToSuccess(analysis::AnalysisContext &context, EventId attempt) {
  std::optional<RetryLoop> loop = loopOf(context, attempt);
  return loop && loop->isRetriedToSuccess();
}

bool waitsFor(analysis::AnalysisContext &context, EventId load, int64_t value) {
  std::optional<RetryLoop> loop = loopOf(context, load);
  return loop && loop->waitsFor(value);
}

} // namespace fencelint::tighten
