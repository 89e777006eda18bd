#include "checks/rules/ordering/Links.h"

#include "llvm/ADT/Sequence.h"

namespace fencelint::ordering {

using handoff::Doubt;
using handoff::Side;

Links::Links(Search &search) : search(search), context(search.context) {
  Terms &terms = context.graph.terms;
  for (const auto &[wait, signal] : search.signals.all())
    for (TermId guard = signal.waits() ? context.graph.loops[signal.waitLoop].guard : 0;
         context.values.has(guard, analysis::ByStrongRead); guard = terms[guard].a)
      for (EventId read : context.values.sources(terms[guard].b))
        if (const handoff::Signal *look = search.signals.find(read); look && !look->waits())
          shortcuts.try_emplace(read, Shortcut{wait, terms.apply(Op::Not, terms[guard].b)});
}

std::optional<EventId> Links::waitSavedBy(EventId read) const {
  auto shortcut = shortcuts.find(read);
  return shortcut == shortcuts.end() ? std::nullopt : std::optional(shortcut->second.wait);
}

handoff::Gate Links::gateOf(EventId read, EventId event) {
  const handoff::Signal &signal = *search.signals.find(read);
  auto shortcut = shortcuts.find(read);
  if (shortcut != shortcuts.end() && shortcut->second.wait < event &&
      !context.values.flowsFrom(context[event].guard, read))
    return {handoff::Gate::Kind::Wait, shortcut->second.condition};
  handoff::Gate gate = search.signals.gate(signal, event);
  if (!gate && !signal.waits() && (endsLoop(read) || goesByEcho(event, read)))
    return {handoff::Gate::Kind::Branch, context.graph.terms.constant(1)};
  // What the last round of a wait loads is kept.
  if (!gate && signal.waits() && read < event && context[event].reads &&
      !context[event].isStrong() && context.graph.loops[signal.waitLoop].events.contains(event))
    return search.signals.gateAfter(signal);
  return gate;
}

bool Links::goesByEcho(EventId event, EventId read) {
  auto [entry, isNew] = echoes.try_emplace(read);
  std::set<EventId> &loads = entry->second;
  auto hears = [&](TermId term) {
    llvm::ArrayRef<EventId> sources = context.values.sources(term);
    return context.budget.spend(sources.size()) &&
           llvm::any_of(sources, [&](EventId source) { return loads.contains(source); });
  };
  auto tells = [&](TermId term) { return context.values.flowsFrom(term, read) || hears(term); };
  if (isNew)
    for (EventId id : llvm::seq(read + 1, context.graph.entries[context[read].entry].events.last))
      if (const Event &store = context[id];
          store.writes && context.budget.spend() && !context.sharing.mayBeWordOf(id, read) &&
          (tells(store.guard) || tells(store.value) || tells(store.address)))
        for (EventId load : context.sharing.aliasesBeside(id))
          if (context.budget.spend() && context[load].reads && !search.signals.find(load) &&
              context.flow.mayLead(id, load))
            loads.insert(load);
  bool isFound = !loads.empty() && (hears(context[event].guard) || hears(context[event].address));
  if (context.budget.isSpent())
    echoes.erase(entry);
  return isFound;
}

bool Links::endsLoop(EventId read) {
  return !context[read].writes && llvm::any_of(context.flow.loopsAround(read), [&](int index) {
    const Loop &loop = context.graph.loops[index];
    return llvm::any_of(loop.exits,
                        [&](TermId exit) { return context.values.flowsFrom(exit, read); });
  });
}

bool Links::opensInSequence(EventId write, llvm::function_ref<bool(EventId)> opens) {
  // Taking a lock announces nothing to its next holder, and nor does a reset.
  bool mayAnnounce =
      !search.signals.find(write) && context.graph.terms.constantOf(context[write].value) != 0;
  auto carriesOn = [&](EventId update) {
    const handoff::Signal *own = search.signals.find(update);
    return context.budget.spend() && context[update].reads && context[update].writes &&
           context.sharing.mayBeWordOf(update, write) && opens(update) &&
           (own ? search.signals.opensAny(write, *own, Doubt::Opens) : mayAnnounce);
  };
  return opens(write) ||
         llvm::any_of(search.aliasesAtOnce(write, analysis::Among::Strong), carriesOn);
}

/// A warning joins two kernels only by a wait. They may run at once without one.
std::vector<Link> Links::through(EventId access, Side side) {
  if (auto found = known.find({access, side}); found != known.end())
    return context.budget.spend(found->second.size()) ? found->second : std::vector<Link>();
  std::vector<Link> links;
  for (EventId other : search.aliasesAtOnce(access)) {
    Link link = side == Side::Release ? Link{access, other} : Link{other, access};
    const handoff::Signal *signal = search.signals.find(link.read);
    if (signal && context.budget.spend() && context[link.write].writes &&
        (signal->waits() || context[link.write].isStrong()) &&
        context.sharing.mayBeWordOf(link.write, link.read) &&
        (opensInSequence(
             link.write,
             [&](EventId id) { return search.signals.opensAny(id, *signal, Doubt::Opens); }) ||
         (!signal->waits() && endsLoop(link.read)) ||
         (shortcuts.contains(link.read) &&
          search.signals.opens(link.write, *signal,
                               {handoff::Gate::Kind::Wait, shortcuts.at(link.read).condition},
                               Doubt::Opens))))
      links.push_back(link);
  }
  return context.budget.isSpent() ? links : known[{access, side}] = links;
}

std::vector<Link> Links::beyond(Link own, Side side) {
  std::vector<Link> links{own};
  // The fault's own link may come again, as where each block waits for the one before.
  std::set<EventId> seen;
  auto isRelayed = [&](const handoff::Signal &signal, EventId write) {
    // A look before a claim of the same word has no say: the claim reads for itself.
    bool isClaim = !signal.waits() && search.signals.find(write) &&
                   context[write].address == context[signal.read].address;
    return context.budget.spend() && !isClaim && context.flow.mayLead(signal.read, write) &&
           gateOf(signal.read, write);
  };
  for (int next = 0; next < static_cast<int>(links.size()); ++next) {
    EventId end = links[next].endOn(side);
    EventRange events = context.graph.entries[context[end].entry].events;
    if (side == Side::Release) {
      for (const handoff::Signal &signal : search.signals.in(events))
        if (isRelayed(signal, end) && seen.insert(signal.read).second)
          for (const Link &link : through(signal.read, Side::Acquire))
            links.push_back({link.write, link.read, next});
      continue;
    }
    for (EventId write : llvm::seq(events.first, events.last))
      if (context[write].writes && isRelayed(*search.signals.find(end), write) &&
          seen.insert(write).second)
        for (const Link &link : through(write, Side::Release))
          links.push_back({link.write, link.read, next});
  }
  return links;
}

std::vector<Link> Links::chainOf(const Link &first, llvm::ArrayRef<Link> earlier, const Link &last,
                                 llvm::ArrayRef<Link> later) {
  std::vector<Link> chain{first};
  while (chain.back().inner >= 0)
    chain.push_back(earlier[chain.back().inner]);
  size_t own = chain.size();
  for (const Link *link = &last; link->inner >= 0; link = &later[link->inner])
    chain.insert(chain.begin() + static_cast<ptrdiff_t>(own), *link);
  return chain;
}

} // namespace fencelint::ordering
