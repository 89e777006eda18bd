#include "checks/rules/ordering/StoreThenLoad.h"

namespace fencelint::ordering {
namespace {

using analysis::Among;

class StoreThenLoad {
public:
  explicit StoreThenLoad(Search &search) : signals(search.signals), context(search.context) {}

  bool lacksFenceAt(EventId look) {
    for (EventId theirWrite : closersOf(look))
      for (const handoff::Signal &theirs :
           signals.in(context.graph.entries[context[theirWrite].entry].events))
        if (precedes(theirWrite, theirs.read))
          for (EventId write : closersOf(theirs.read))
            if (precedes(write, look) &&
                (isUnfenced(write, look) || isUnfenced(theirWrite, theirs.read)))
              return true;
    return false;
  }

private:
  bool leads(EventId from, EventId to) {
    return context.flow.mayLead(from, to) && context.flow.leads(from, to);
  }

  bool precedes(EventId write, EventId look) {
    return context[write].address != context[look].address && leads(write, look);
  }

  bool isUnfenced(EventId write, EventId look) {
    ThreadScope needed =
        context.locations.of(context[look]).isShared() ? ThreadScope::Block : ThreadScope::Device;
    return !context[look].isSequential && context.flow.leads(write, look, [&](EventId id) {
      return context[id].kind == Event::Kind::Fence && context[id].isSequential &&
             context[id].scope >= needed;
    });
  }

  /// The writes that are meant to stop a thread which a load would otherwise let through. A load
  /// that an update of its word then confirms decides nothing.
  std::vector<EventId> closersOf(EventId look) {
    const handoff::Signal *signal = signals.find(look);
    if (!signal || context[look].writes)
      return {};
    std::vector<EventId> writes = context.sharing.aliasesAnywhere(look, Among::Writes);
    if (llvm::any_of(writes, [&](EventId write) {
          return signals.find(write) && context[write].address == context[look].address &&
                 leads(look, write);
        }))
      return {};
    // A thread that takes its claim back has written the value that lets others through.
    auto reopens = [&](EventId claim) {
      return llvm::any_of(writes, [&](EventId write) {
        return context[write].address == context[claim].address &&
               signals.opensAny(write, *signal) && leads(claim, write);
      });
    };
    std::vector<EventId> closers = writes;
    std::erase_if(closers, [&](EventId write) {
      return !context.sharing.mayBeWordOf(write, look) || signals.opensAny(write, *signal) ||
             !(signals.isOpenAtZero(*signal) || reopens(write));
    });
    return closers;
  }

  handoff::Signals &signals;
  analysis::AnalysisContext &context;
};

} // namespace

bool lacksTotalOrder(Search &search, llvm::ArrayRef<EventId> accesses) {
  return llvm::any_of(accesses,
                      [&](EventId look) { return StoreThenLoad(search).lacksFenceAt(look); });
}

} // namespace fencelint::ordering
