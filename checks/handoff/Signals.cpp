#include "checks/handoff/Signals.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

namespace fencelint::handoff {
namespace {

bool isPositive(const Polynomial::value_type &summand) { return summand.second > 0; }

} // namespace

Signals::Signals(analysis::AnalysisContext &context) : context(context) {
  for (auto [id, event] : llvm::enumerate(context.graph.events)) {
    context.budget.workOn(event.entry);
    noteUses(id);
  }
  for (auto [index, loop] : llvm::enumerate(context.graph.loops)) {
    context.budget.workOn(context[loop.events.first].entry);
    findWaits(static_cast<int>(index));
  }
  for (const Signal &signal : llvm::make_second_range(signals))
    if (signal.waits() && !context[signal.read].writes)
      findFastPaths(signal);
  context.budget.workOnUnit();
}

void Signals::noteUses(EventId id) {
  const Event &event = context[id];
  auto readsIn = [&](TermId term) {
    if (!context.values.has(term, analysis::ByStrongRead) || context.budget.isSpent())
      return llvm::ArrayRef<EventId>();
    context.budget.spend(context.values.sources(term).size());
    return context.values.sources(term);
  };
  bool branches = event.kind == Event::Kind::Assume;
  if (!branches && event.kind != Event::Kind::Access)
    return;
  for (EventId read : readsIn(branches ? event.value : event.address)) {
    const Event &source = context[read];
    // A counter that picks an address hands out slots; a minimum or maximum is only data.
    if (source.isStrong() && !isExtremum(source.rmw) && (branches || !counts(source.rmw)))
      signals.try_emplace(read, Signal{read});
  }
  if (!branches)
    for (TermId term : {event.guard, event.address})
      for (EventId read : readsIn(term))
        dependents[read].push_back(id);
}

const Signal *Signals::find(EventId read) const {
  auto found = signals.find(read);
  return found == signals.end() ? nullptr : &found->second;
}

bool Signals::isOnSignalsWord(EventId access) const {
  return llvm::any_of(context.sharing.aliasesAnywhere(access), [&](EventId other) {
    return context.budget.spend() && find(other) && context.sharing.mayBeWordOf(access, other);
  });
}

bool Signals::isUpdate(EventId event) {
  return context[event].rmw == RmwKind::CompareAndSwap &&
         llvm::any_of(context.values.sources(context[event].expected), [&](EventId source) {
           return source == event || context.sharing.mayAlias(source, event);
         });
}

/// Retrying an update waits for nobody, so a comparison that involves one decides nothing.
bool Signals::isDecidedBy(TermId condition, EventId read) {
  return context.values.flowsFrom(condition, read) &&
         llvm::any_of(context.conditions.leaves(condition), [&](std::pair<TermId, bool> leaf) {
           return context.values.flowsFrom(leaf.first, read) &&
                  llvm::none_of(context.values.sources(leaf.first),
                                [&](EventId source) { return isUpdate(source); });
         });
}

/// Most plain reads in a loop's test are of a bound that nobody changes. One is a poll if only
/// another thread could change the outcome, and the loop is there for nothing else.
bool Signals::isPlainPoll(EventId read, int index, TermId comparison) {
  const Loop &loop = context.graph.loops[index];
  if (variesIn(context.graph, comparison, index))
    return false;
  bool idle = true;
  for (EventId id = loop.events.first; id < loop.events.last && context.budget.spend(); ++id) {
    const Event &event = context[id];
    if (event.waits() || event.kind == Event::Kind::Unknown ||
        (event.writes && llvm::any_of(context.values.sources(comparison), [&](EventId source) {
           return context.sharing.mayAlias(id, source);
         })))
      return false;
    idle &= !event.writes;
    // Of `*flags->word`, only the last read is the poll.
    if (event.reads && context.values.flowsFrom(event.address, read))
      return false;
  }
  bool hasWriter = !context.sharing.aliasesBeside(read, analysis::Among::Writes).empty() ||
                   llvm::any_of(context.sharing.aliasesElsewhere(read, analysis::Among::Writes),
                                [&](EventId other) {
                                  return context[other].isStrong() || context.isHosts(other);
                                });
  bool onlyWayOut = llvm::all_of(loop.exits, [&](TermId exit) {
    return llvm::all_of(context.conditions.leaves(context.graph.terms[exit].b),
                        [&](std::pair<TermId, bool> leaf) { return leaf.first == comparison; });
  });
  bool alone = context.values.sources(comparison).back() == read;
  return hasWriter ? idle || onlyWayOut : onlyWayOut && alone;
}

/// A semaphore's loop takes one and gives it back; a loop that draws tickets also does work.
bool Signals::onlyTouchesWord(const Loop &loop, EventId read) {
  for (EventId id = loop.events.first; id < loop.events.last; ++id)
    if (context[id].kind == Event::Kind::Access && !context.sharing.mayBeWordOf(id, read))
      return false;
  return true;
}

/// Threads that each store to a word and then read it elect one of them, and wait for nobody.
bool Signals::followsOwnStore(const Loop &loop, EventId read) {
  return !context[read].writes && llvm::any_of(llvm::seq(loop.events.first, read), [&](EventId id) {
    return context[id].writes && !context[id].reads && context[id].address == context[read].address;
  });
}

/// Whether a loop that writes nothing polls the same several words in each round, by a loop within.
bool Signals::sweeps(EventId read, int index) {
  const EventGraph &graph = context.graph;
  EventRange events = graph.loops[index].events;
  bool repeats = context[read].isStrong() && events.contains(read) && context[read].loop != index &&
                 variesIn(graph, context[read].address, index) &&
                 context.budget.spend(events.last - events.first) &&
                 llvm::none_of(llvm::seq(events.first, events.last),
                               [&](EventId id) { return context[id].writes; });
  walk(graph.terms, context[read].address, [&](TermId id, TermStack &) {
    Term part = graph.terms[id];
    if (part.op == Op::LoopValue && part.value > index)
      return repeats;
    if (part.op == Op::LoopValue || part.op == Op::Unknown || part.op == Op::Read)
      repeats &= !variesIn(graph, id, index);
    return repeats && part.op != Op::LoopValue;
  });
  return repeats;
}

void Signals::findWaits(int index) {
  const Loop &loop = context.graph.loops[index];
  for (TermId exit : loop.exits) {
    TermId condition = context.graph.terms.conditionsBeyond(exit, loop.guard);
    auto addWait = [&](EventId read) {
      // Loops come outermost first, and the innermost that waits is the one that matters.
      if (const Signal *known = find(read); !known || known->waitLoop != index)
        signals[read] = {read, index};
      if (!llvm::is_contained(signals[read].exits, condition))
        signals[read].exits.push_back(condition);
    };
    for (EventId read : context.values.sources(context.graph.terms[exit].b))
      if (sweeps(read, index))
        addWait(read);
    // Earlier conditions only say that the loop was not left before.
    for (auto [comparison, truth] : context.conditions.leaves(context.graph.terms[exit].b)) {
      for (EventId read : context.values.sources(comparison)) {
        const Event &event = context[read];
        if (!loop.events.contains(read) || (counts(event.rmw) && !onlyTouchesWord(loop, read)) ||
            (isExtremum(event.rmw) && !context.graph.terms.constantOf(event.value)) ||
            variesIn(context.graph, event.address, index) || !isDecidedBy(comparison, read) ||
            followsOwnStore(loop, read) ||
            !(event.mode >= AccessMode::Uncached || isPlainPoll(read, index, comparison)))
          continue;
        addWait(read);
      }
    }
  }
}

void Signals::findFastPaths(const Signal &wait) {
  Terms &terms = context.graph.terms;
  for (TermId guard = context.graph.loops[wait.waitLoop].guard;
       context.values.has(guard, analysis::ByStrongRead); guard = terms[guard].a) {
    for (EventId read : context.values.sources(terms[guard].b)) {
      auto look = signals.find(read);
      if (look == signals.end() || look->second.waits() || context[read].writes ||
          context[read].address != context[wait.read].address)
        continue;
      look->second.skippedWait = wait.read;
      look->second.skipsIf = terms.apply(Op::Not, terms[guard].b);
    }
  }
}

Gate Signals::gateAfter(const Signal &wait) {
  TermId any = context.graph.terms.constant(0);
  for (TermId exit : wait.exits)
    any = context.graph.terms.apply(Op::Or, any, exit);
  return {Gate::Kind::Wait, any};
}

/// A wait may also end on an abort flag, which then says nothing about what success leads to.
bool Signals::followsExit(const Signal &wait, EventId event) {
  if (event < wait.read || wait.exits.size() == context.graph.loops[wait.waitLoop].exits.size())
    return true;
  analysis::Facts facts = context.conditions.facts(context[event].guard);
  return llvm::any_of(wait.exits,
                      [&](TermId exit) { return !context.conditions.contradicts(facts, exit); });
}

std::optional<EventRange> Signals::looksOf(const Signal &wait) {
  for (auto [comparison, truth] : context.conditions.leaves(gateAfter(wait).condition))
    if (llvm::ArrayRef<EventId> reads = context.values.sources(comparison);
        reads.size() == 2 && context.graph.loops[wait.waitLoop].events.contains(reads[0]) &&
        !context[reads[1]].writes)
      return EventRange{reads[0], reads[1]};
  return std::nullopt;
}

EventId Signals::confirmationOf(const Signal &signal) {
  for (EventId source : context.values.sources(gateAfter(signal).condition))
    if (source > signal.read && isUpdate(source) &&
        context.values.flowsFrom(context[source].expected, signal.read))
      return source;
  return signal.read;
}

Gate Signals::gate(const Signal &signal, EventId event) {
  Terms &terms = context.graph.terms;
  if (signal.waits() && !context.graph.loops[signal.waitLoop].events.contains(event))
    return followsExit(signal, event) ? gateAfter(signal) : Gate();
  if (std::optional<EventRange> looks = looksOf(signal);
      looks && looks->first == signal.read &&
      context[looks->last].address == context[signal.read].address && signal.read < event &&
      event < looks->last)
    return gateAfter(signal);
  if (signal.skipsIf && event > signal.skippedWait &&
      !context.values.flowsFrom(context[event].guard, signal.read))
    return {Gate::Kind::Wait, signal.skipsIf};
  TermId all = terms.constant(1);
  TermId common = terms.commonGuard(context[event].guard, context[signal.read].guard);
  if (context[signal.read].loop >= 0)
    common = terms.commonGuard(common, context.graph.loops[context[signal.read].loop].guard);
  for (TermId guard = context[event].guard; guard != common && context.budget.spend();
       guard = terms[guard].a)
    if (isDecidedBy(terms[guard].b, signal.read))
      all = terms.apply(Op::And, all, terms[guard].b);

  if (!signal.waits() && context.values.flowsFrom(context[event].address, signal.read))
    return {counts(context[signal.read].rmw) ? Gate::Kind::None : Gate::Kind::Address, all};
  if (terms.constantOf(all))
    return {};
  return {signal.waits() ? Gate::Kind::Wait : Gate::Kind::Branch, all};
}

bool Signals::passesOnMore(TermId comparison, bool truth, EventId read) {
  Term term = context.graph.terms[comparison];
  Polynomial room = context.forms.polynomialOf(term.b);
  room.add(context.forms.polynomialOf(term.a), -1);
  std::erase_if(room, [&](const auto &summand) {
    return llvm::none_of(summand.first,
                         [&](TermId atom) { return context.values.flowsFrom(atom, read); });
  });
  return room.empty() ||
         llvm::any_of(room, [&](const auto &summand) { return isPositive(summand) == truth; });
}

bool Signals::allowsComparison(TermId comparison, bool truth, EventId id, const Signal &signal,
                               Doubt doubt) {
  const Event &write = context[id];
  Terms &terms = context.graph.terms;
  Term term = terms[comparison];
  // The value of a part of the word says little of the whole.
  if (write.size != context[signal.read].size)
    return true;
  bool stores = write.rmw == RmwKind::None || write.rmw == RmwKind::Exchange ||
                write.rmw == RmwKind::CompareAndSwap;
  if (std::optional<int64_t> stored = terms.constantOf(write.value); stored && stores) {
    std::optional<int64_t> outcome = context.conditions.valueIf(comparison, signal.read, *stored);
    if (outcome)
      return (*outcome != 0) == truth;
    // Zero is what a word starts as, so storing it frees a lock, and resets a ticket or a flag.
    const Event &read = context[signal.read];
    return *stored != 0 || (signal.waits() && (read.writes || (term.op == Op::Equal && !truth))) ||
           (doubt == Doubt::Opens && !(read.writes && counts(read.rmw)));
  }
  // It replaces the value that it expects, though another thread may expect a different one.
  if (write.rmw == RmwKind::CompareAndSwap)
    return !(term.op == Op::Equal && truth && !isUpdate(id) &&
             (term.a == write.expected || term.b == write.expected)) ||
           (doubt == Doubt::Opens && context.values.traits(write.expected) != 0);

  bool rises = (write.rmw == RmwKind::Add &&
                llvm::all_of(context.forms.polynomialOf(write.value), isPositive)) ||
               (write.rmw == RmwKind::Wrap && !signal.waits());
  if (!rises)
    return true;
  // Arrivals cannot be what a test for "none yet" or "still room" waits for.
  if (term.op == Op::Less || term.op == Op::FloatLess)
    return passesOnMore(comparison, truth, signal.read);
  return !truth || context.conditions.valueIf(comparison, signal.read, 0) != 1 ||
         (doubt == Doubt::Opens && id != signal.read);
}

Signals::Answer Signals::allows(TermId implication, const Signal &signal,
                                llvm::function_ref<bool(TermId, bool)> allowsLeaf,
                                llvm::SmallDenseMap<TermId, Answer> &answers, unsigned depth) {
  Term term = context.graph.terms[implication];
  if (!context.values.flowsFrom(implication, signal.read) || !context.budget.allowsDepth(depth))
    return Answer::Irrelevant;
  if (term.op != Op::And && term.op != Op::Or) {
    if (!isDecidedBy(implication, signal.read))
      return Answer::Irrelevant;
    return allowsLeaf(term.op == Op::Not ? term.a : implication, term.op != Op::Not) ? Answer::Yes
                                                                                     : Answer::No;
  }
  if (auto known = answers.find(implication); known != answers.end())
    return known->second;
  Answer first = allows(term.a, signal, allowsLeaf, answers, depth + 1);
  Answer second = allows(term.b, signal, allowsLeaf, answers, depth + 1);
  bool isRuledOut = term.op == Op::And && (first == Answer::No || second == Answer::No);
  return answers[implication] = isRuledOut ? Answer::No : std::max(first, second);
}

const std::set<TermId> &Signals::conditionsOf(const Signal &signal) {
  auto [entry, isNew] = gateConditions.try_emplace(signal.read);
  if (!isNew)
    return entry->second;
  if (signal.waits())
    return entry->second = {gateAfter(signal).condition};
  if (signal.skipsIf)
    entry->second.insert(signal.skipsIf);
  for (EventId id : dependents[signal.read])
    if (Gate found = context.flow.mayLead(signal.read, id) ? gate(signal, id) : Gate())
      entry->second.insert(found.condition);
  return entry->second;
}

bool Signals::opensAny(EventId write, const Signal &signal, Doubt doubt) {
  return llvm::any_of(conditionsOf(signal), [&](TermId condition) {
    return opens(write, signal, {Gate::Kind::Branch, condition}, doubt);
  });
}

bool Signals::isOpenAtZero(const Signal &signal) {
  return llvm::any_of(conditionsOf(signal), [&](TermId condition) {
    return llvm::any_of(context.conditions.leaves(condition), [&](auto leaf) {
      return context.conditions.valueIf(leaf.first, signal.read, 0) == (leaf.second ? 1 : 0);
    });
  });
}

bool Signals::opens(EventId write, const Signal &signal, const Gate &gate, Doubt doubt) {
  // Trying a lock again and again frees nothing.
  const Signal *attempt = find(write);
  if (!context[write].writes || (attempt && attempt->waits() && doubt == Doubt::GoesByIdiom))
    return false;
  if (signal.waits() && counts(context[signal.read].rmw) &&
      context.graph.loops[signal.waitLoop].events.contains(write))
    return false;
  llvm::SmallDenseMap<TermId, Answer> answers;
  auto allowsLeaf = [&](TermId comparison, bool truth) {
    return allowsComparison(comparison, truth, write, signal, doubt);
  };
  return allows(context.conditions.implication(gate.condition), signal, allowsLeaf, answers, 0) !=
         Answer::No;
}

} // namespace fencelint::handoff
