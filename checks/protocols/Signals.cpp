#include "checks/protocols/Signals.h"

#include "llvm/ADT/STLExtras.h"

namespace fencelint {
namespace {

bool counts(Change change) {
  return change == Change::Add || change == Change::Subtract || change == Change::Wrap;
}

} // namespace

Signals::Signals(Model &model) : model(model) {
  for (const Event &event : model.graph.events) {
    bool branches = event.kind == Event::Kind::Assume;
    for (EventId read : model.values.sources(branches ? event.value : event.address)) {
      const Event &source = model[read];
      // A counter that picks an address hands out slots; a minimum or maximum is only data.
      if (source.isStrong() && source.change != Change::Extremum &&
          (branches || !counts(source.change)))
        signals.try_emplace(read, Signal{read});
    }
  }
  for (int loop = 0; loop < static_cast<int>(model.graph.loops.size()); ++loop)
    findWaits(loop);
  for (const Signal &signal : llvm::make_second_range(signals))
    if (signal.waits() && !model[signal.read].writes)
      findFastPaths(signal);
}

const Signal *Signals::find(EventId read) const {
  auto found = signals.find(read);
  return found == signals.end() ? nullptr : &found->second;
}

bool Signals::isUpdate(EventId event) {
  return model[event].change == Change::CompareAndSwap &&
         llvm::any_of(model.values.sources(model[event].expected), [&](EventId source) {
           return source == event || model.sharing.mayAlias(source, event);
         });
}

/// Retrying an update waits for nobody, so a comparison that involves one decides nothing.
bool Signals::isDecidedBy(TermId condition, EventId read) {
  return model.values.flowsFrom(condition, read) &&
         llvm::any_of(model.conditions.leaves(condition), [&](std::pair<TermId, bool> leaf) {
           return model.values.flowsFrom(leaf.first, read) &&
                  llvm::none_of(model.values.sources(leaf.first),
                                [&](EventId source) { return isUpdate(source); });
         });
}

/// Most plain reads in a loop's test are of a bound that nobody changes. One is a poll if only
/// another thread could change the outcome, and the loop is there for nothing else.
bool Signals::isPlainPoll(EventId read, int index, TermId comparison) {
  const Loop &loop = model.graph.loops[index];
  if (model.values.variesIn(comparison, index))
    return false;
  bool idle = true;
  for (EventId id = loop.events.first; id < loop.events.last && model.flow.spend(); ++id) {
    const Event &event = model[id];
    if (event.kind == Event::Kind::Barrier || event.kind == Event::Kind::Opaque ||
        (event.writes && llvm::any_of(model.values.sources(comparison), [&](EventId source) {
           return model.sharing.mayAlias(id, source);
         })))
      return false;
    idle &= !event.writes;
    // Of `*flags->word`, only the last read is the poll.
    if (event.reads && model.values.flowsFrom(event.address, read))
      return false;
  }
  bool hasWriter = llvm::any_of(model.sharing.aliasesOf(read), [&](EventId other) {
    return model[other].writes && (model[other].entry == model[read].entry ||
                                   model[other].isStrong() || model.isHosts(other));
  });
  bool onlyWayOut = llvm::all_of(loop.exits, [&](TermId exit) {
    return llvm::all_of(model.conditions.leaves(model.graph.terms[exit].b),
                        [&](std::pair<TermId, bool> leaf) { return leaf.first == comparison; });
  });
  bool alone = model.values.sources(comparison).back() == read;
  return hasWriter ? idle || onlyWayOut : onlyWayOut && alone;
}

/// A semaphore's loop takes one and gives it back; a loop that draws tickets also does work.
bool Signals::onlyTouchesWord(const Loop &loop, EventId read) {
  for (EventId id = loop.events.first; id < loop.events.last; ++id)
    if (model[id].kind == Event::Kind::Access && !model.sharing.mayBeWordOf(id, read))
      return false;
  return true;
}

void Signals::findWaits(int index) {
  const Loop &loop = model.graph.loops[index];
  for (TermId exit : loop.exits) {
    TermId condition = model.graph.terms.conditionsBeyond(exit, loop.guard);
    // Earlier conditions only say that the loop was not left before.
    for (auto [comparison, truth] : model.conditions.leaves(model.graph.terms[exit].b)) {
      for (EventId read : model.values.sources(comparison)) {
        const Event &event = model[read];
        const Signal *known = find(read);
        if (!loop.events.contains(read) || (counts(event.change) && !onlyTouchesWord(loop, read)) ||
            (event.change == Change::Extremum && !model.graph.terms.constantOf(event.value)) ||
            model.values.variesIn(event.address, index) || !isDecidedBy(comparison, read) ||
            !(event.isStrong() || isPlainPoll(read, index, comparison)))
          continue;
        // Loops come outermost first, and the innermost that waits is the one that matters.
        if (!known || known->waitLoop != index)
          signals[read] = {read, index};
        if (!llvm::is_contained(signals[read].exits, condition))
          signals[read].exits.push_back(condition);
      }
    }
  }
}

void Signals::findFastPaths(const Signal &wait) {
  constexpr unsigned nearestConditions = 4;
  Terms &terms = model.graph.terms;
  TermId guard = model.graph.loops[wait.waitLoop].guard;
  for (unsigned depth = 0; guard && depth < nearestConditions; ++depth, guard = terms[guard].a) {
    for (EventId read : model.values.sources(terms[guard].b)) {
      auto look = signals.find(read);
      if (look == signals.end() || look->second.waits() || model[read].writes ||
          model[read].address != model[wait.read].address)
        continue;
      look->second.skippedWait = wait.read;
      look->second.skipsIf = terms.apply(Op::Not, terms[guard].b);
    }
  }
}

Gate Signals::gateAfter(const Signal &wait) {
  TermId any = model.graph.terms.constant(0);
  for (TermId exit : wait.exits)
    any = model.graph.terms.apply(Op::Or, any, exit);
  return {Gate::Kind::Wait, any};
}

/// A wait may also end on an abort flag, which then says nothing about what success leads to.
bool Signals::followsExit(const Signal &wait, EventId event) {
  if (event < wait.read || wait.exits.size() == model.graph.loops[wait.waitLoop].exits.size())
    return true;
  Facts facts = model.conditions.facts(model[event].guard);
  return llvm::any_of(wait.exits,
                      [&](TermId exit) { return !model.conditions.contradicts(facts, exit); });
}

/// Whether an event lies between two reads of one word that must agree, as in a sequence lock.
bool Signals::isRechecked(const Signal &wait, EventId event) {
  return wait.read < event && llvm::any_of(
                                  model.conditions.leaves(gateAfter(wait).condition),
                                  [&](auto leaf) {
                                    llvm::ArrayRef<EventId> reads =
                                        model.values.sources(leaf.first);
                                    return reads.size() == 2 && reads[0] == wait.read &&
                                           reads[1] > event && !model[reads[1]].writes &&
                                           model[reads[1]].address == model[wait.read].address;
                                  });
}

EventId Signals::confirmationOf(const Signal &signal) {
  for (EventId source : model.values.sources(gateAfter(signal).condition))
    if (source > signal.read && isUpdate(source) &&
        model.values.flowsFrom(model[source].expected, signal.read))
      return source;
  return signal.read;
}

Gate Signals::gate(const Signal &signal, EventId event) {
  Terms &terms = model.graph.terms;
  if (signal.waits() && !model.graph.loops[signal.waitLoop].events.contains(event))
    return followsExit(signal, event) ? gateAfter(signal) : Gate();
  if (signal.waits() && isRechecked(signal, event))
    return gateAfter(signal);
  if (signal.skipsIf && event > signal.skippedWait &&
      !model.values.flowsFrom(model[event].guard, signal.read))
    return {Gate::Kind::Wait, signal.skipsIf};
  TermId all = terms.constant(1);
  TermId common = terms.commonGuard(model[event].guard, model[signal.read].guard);
  if (model[signal.read].loop >= 0)
    common = terms.commonGuard(common, model.graph.loops[model[signal.read].loop].guard);
  for (TermId guard = model[event].guard; guard != common && model.flow.spend();
       guard = terms[guard].a)
    if (isDecidedBy(terms[guard].b, signal.read))
      all = terms.apply(Op::And, all, terms[guard].b);

  if (!signal.waits() && model.values.flowsFrom(model[event].address, signal.read))
    return {counts(model[signal.read].change) ? Gate::Kind::None : Gate::Kind::Address, all};
  if (terms.constantOf(all))
    return {};
  return {signal.waits() ? Gate::Kind::Wait : Gate::Kind::Branch, all};
}

bool Signals::allowsComparison(TermId comparison, bool truth, EventId id, const Signal &signal) {
  const Event &write = model[id];
  Terms &terms = model.graph.terms;
  Term term = terms[comparison];
  bool stores = write.change == Change::None || write.change == Change::Exchange ||
                write.change == Change::CompareAndSwap;
  if (std::optional<int64_t> stored = terms.constantOf(write.value); stored && stores) {
    std::optional<int64_t> outcome = model.conditions.valueIf(comparison, signal.read, *stored);
    // Zero is what a word starts as, so storing it resets the word unless it is waited for.
    return outcome ? (*outcome != 0) == truth : *stored != 0;
  }
  if (write.change == Change::CompareAndSwap)
    return !(term.op == Op::Equal && truth && !isUpdate(id) &&
             (term.a == write.expected || term.b == write.expected));
  bool rises = (write.change == Change::Add && terms.constantOf(write.value).value_or(1) > 0) ||
               (write.change == Change::Wrap && !signal.waits());
  if (!rises)
    return true;
  // Arrivals cannot be what a test for "none yet" or "still room" waits for.
  if (term.op == Op::Less)
    return truth != model.values.flowsFrom(term.a, signal.read);
  return !truth || model.conditions.valueIf(comparison, signal.read, 0) != 1;
}

Signals::Answer Signals::allows(TermId implication, EventId write, const Signal &signal,
                                unsigned depth) {
  Term term = model.graph.terms[implication];
  if (!model.values.flowsFrom(implication, signal.read) || depth == 0 || !model.flow.spend())
    return Answer::Irrelevant;
  if (term.op != Op::And && term.op != Op::Or && !isDecidedBy(implication, signal.read))
    return Answer::Irrelevant;
  if (term.op != Op::And && term.op != Op::Or)
    return allowsComparison(term.op == Op::Not ? term.a : implication, term.op != Op::Not, write,
                            signal)
               ? Answer::Yes
               : Answer::No;
  Answer first = allows(term.a, write, signal, depth - 1);
  Answer second = allows(term.b, write, signal, depth - 1);
  if (term.op == Op::And && (first == Answer::No || second == Answer::No))
    return Answer::No;
  return std::max(first, second);
}

bool Signals::opensAny(EventId write, const Signal &signal) {
  if (signal.waits())
    return opens(write, signal, gateAfter(signal));
  auto [entry, isNew] = gateConditions.try_emplace(signal.read);
  if (isNew)
    for (EventId id :
         model.flow.reach(signal.read, Direction::Forward, [](EventId) { return false; }))
      if (model[id].kind == Event::Kind::Access)
        if (Gate found = gate(signal, id))
          entry->second.insert(found.condition);
  return llvm::any_of(entry->second, [&](TermId condition) {
    return opens(write, signal, {Gate::Kind::Branch, condition});
  });
}

bool Signals::opens(EventId write, const Signal &signal, const Gate &gate) {
  constexpr unsigned depth = 12;
  // Trying a lock again and again frees nothing.
  const Signal *attempt = find(write);
  if (!model[write].writes || (attempt && attempt->waits()))
    return false;
  if (signal.waits() && counts(model[signal.read].change) &&
      model.graph.loops[signal.waitLoop].events.contains(write))
    return false;
  return allows(model.conditions.implication(gate.condition), write, signal, depth) != Answer::No;
}

} // namespace fencelint
