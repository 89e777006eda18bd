#include "checks/rules/ordering/Clashes.h"

#include "checks/rules/ordering/Claims.h"

namespace fencelint::ordering {
namespace {

using analysis::AnalysisContext;
using analysis::Relation;

/// A block's own counter still has to be set up before its first ticket, and summed after its
/// last. Whoever has the word, one look or exchange waits for none of the threads that write it,
/// and a leader that changes it waits for none that look.
bool synchronises(Search &search, EventId access, EventId other) {
  AnalysisContext &context = search.context;
  const handoff::Signal *signal = search.signals.find(access);
  if (!signal || !context[other].isStrong())
    return false;
  if (!isBlocksOwn(context, access, other)) {
    if (isLook(context, access))
      return other < access ? !context.flow.leads(other, access)
                            : !(context.threads.hasMoreThreads(context[access], context[other]) &&
                                context.flow.leads(access, other));
    return context[access].rmw != RmwKind::Exchange || signal->waits() || access <= other ||
           !combines(context[other].rmw);
  }
  return !isLook(context, access) &&
         (!context[access].writes || signal->waits() ||
          search.signals.gate(*signal, other).kind == handoff::Gate::Kind::Branch);
}

/// No barrier parts a store from itself within a round. It is plainly wrong only where each
/// thread has a value of its own, for a place that no data picks.
bool isHarmlessToItself(AnalysisContext &context, EventId store) {
  const Event &event = context[store];
  return context.flow.leads(store, store)
             ? !context.values.has(event.value, analysis::Divergent | analysis::ByIteration)
             : !context.values.has(event.value, analysis::ByThreadIndex) ||
                   context.values.has(event.address, analysis::ByMemory);
}

/// An update whose result is used may be there to read what another has gathered.
bool commute(AnalysisContext &context, EventId a, EventId b) {
  const Event &one = context[a];
  const Event &other = context[b];
  if (a == b)
    return combines(one.rmw);
  auto adds = [](RmwKind rmw) { return rmw == RmwKind::Add || rmw == RmwKind::Subtract; };
  bool isOneOperator =
      one.rmw == other.rmw &&
      llvm::is_contained({RmwKind::Min, RmwKind::Max, RmwKind::And, RmwKind::Or, RmwKind::Xor},
                         one.rmw);
  return (isOneOperator || (adds(one.rmw) && adds(other.rmw))) && !context.values.isUsed(a) &&
         !context.values.isUsed(b);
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
          !commute(context, first, second) && !synchronises(search, first, second) &&
          !synchronises(search, second, first) && !areOwnPlaces(context, first, second));
}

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

} // namespace fencelint::ordering
