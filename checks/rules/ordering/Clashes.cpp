#include "checks/rules/ordering/Clashes.h"

#include "checks/rules/ordering/Claims.h"

namespace fencelint::ordering {
namespace {

using analysis::AnalysisContext;

/// Whether an access is a step in competing for its word: a wait, an update whose result decides
/// what its thread does, a load before one of those, or a write by a thread that they let through.
bool competes(Search &search, EventId access) {
  AnalysisContext &context = search.context;
  const Event &event = context[access];
  const handoff::Signal *own = search.signals.find(access);
  if (own && (own->waits() || event.writes))
    return true;
  auto anyUse = [&](llvm::function_ref<bool(EventId)> holds) {
    return llvm::any_of(context.sharing.aliasesBeside(access), [&](EventId id) {
      return context.budget.spend() && context[id].address == event.address &&
             !context.threads.hasMoreThreads(event, context[id]) && holds(id);
    });
  };
  auto letsThrough = [&](EventId id) {
    const handoff::Signal *signal = search.signals.find(id);
    return signal && id < access && (signal->waits() || context[id].writes) &&
           search.signals.gate(*signal, access);
  };
  auto followsLook = [&](EventId id) {
    return access < id && context[id].reads && context[id].isStrong() &&
           (context.values.flowsFrom(context[id].expected, access) ||
            context.values.flowsFrom(context[id].guard, access));
  };
  // A node's link is its maker's own until it is published.
  auto publishes = [&](EventId id) {
    return access < id && context[id].writes && search.handOffs.publishes(id, access);
  };
  if (!event.writes)
    return anyUse(followsLook);
  return anyUse(letsThrough) ||
         llvm::any_of(context.sharing.aliasesBeside(access, analysis::Among::Strong), publishes);
}

/// No barrier parts a store from itself within a round. It is plainly wrong only where each
/// thread has a value of its own, for an ordinary store to a place that no data picks.
bool isHarmlessToItself(AnalysisContext &context, EventId store) {
  const Event &event = context[store];
  return context.flow.leads(store, store)
             ? !context.values.has(event.value, analysis::Divergent | analysis::ByIteration)
             : event.isStrong() || !context.values.has(event.value, analysis::ByThreadIndex) ||
                   context.values.has(event.address, analysis::ByMemory);
}

/// An update whose result is used may be there to read what another has gathered.
bool commute(AnalysisContext &context, EventId a, EventId b) {
  const Event &one = context[a];
  const Event &other = context[b];
  if (a == b)
    return combines(one.rmw) &&
           !(context.values.isUsed(a) && context.values.has(one.value, analysis::ByIteration));
  auto adds = [](RmwKind rmw) { return rmw == RmwKind::Add || rmw == RmwKind::Subtract; };
  bool isOneOperator =
      one.rmw == other.rmw &&
      llvm::is_contained({RmwKind::Min, RmwKind::Max, RmwKind::And, RmwKind::Or, RmwKind::Xor},
                         one.rmw);
  return (isOneOperator || (adds(one.rmw) && adds(other.rmw))) && !context.values.isUsed(a) &&
         !context.values.isUsed(b);
}

/// Whether a leader may signal by a word before other threads have made their own change to it.
bool mayOvertake(Search &search, EventId signal, EventId change) {
  AnalysisContext &context = search.context;
  auto waitsForWord = [&](EventId id) {
    const handoff::Signal *read = search.signals.find(id);
    return read && read->waits() && context.sharing.mayAlias(id, signal);
  };
  return context[change].writes && context[change].isStrong() && context[signal].writes &&
         context.threads.hasMoreThreads(context[change], context[signal]) &&
         search.handOffs.mayHaveReaders(signal) && !waitsForWord(signal) &&
         context.flow.leads(change, signal, waitsForWord);
}

} // namespace

bool mayClash(Search &search, EventId first, EventId second) {
  AnalysisContext &context = search.context;
  if (context[first].isUnseen() || context[second].isUnseen())
    return first != second || context.flow.leads(first, first);
  if (!context[first].writes && !context[second].writes)
    return false;
  return mayOvertake(search, second, first) ||
         (!(first == second && isHarmlessToItself(context, first)) &&
          !commute(context, first, second) && !areOwnPlaces(context, first, second));
}

bool takeTurns(Search &search, EventId first, EventId second) {
  AnalysisContext &context = search.context;
  auto waitsFor = [&](EventId read, EventId write) {
    const handoff::Signal *signal = search.signals.find(read);
    return signal && signal->waits() && search.signals.opensAny(write, *signal);
  };
  if (mayOvertake(search, second, first))
    return false;
  if (waitsFor(first, second) || waitsFor(second, first))
    return true;
  // A leader that changes a word waits for none of the threads that have yet to read it.
  return competes(search, first) && competes(search, second) &&
         !context.threads.hasMoreThreads(context[first], context[second]) &&
         !context.threads.hasMoreThreads(context[second], context[first]);
}

} // namespace fencelint::ordering
