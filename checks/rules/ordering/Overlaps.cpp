#include "checks/rules/ordering/Overlaps.h"

#include "llvm/ADT/Sequence.h"

namespace fencelint::ordering {

Overlaps::Overlaps(analysis::AnalysisContext &context, EventRange events)
    : context(context), events(events) {
  findCarvedRoots();
  llvm::copy_if(llvm::seq(events.first, events.last), std::back_inserter(untraced),
                [&](EventId id) { return isUntraced(id); });
}

/// A texture is only read, and not from memory that its kernel writes.
bool Overlaps::touchesMemory(const Event &event) {
  return event.kind == Event::Kind::Access ||
         (event.isUnseen() && event.mode != AccessMode::ReadOnlyCache);
}

/// The arguments that the host may take from one allocation, at offsets that are not followed, and
/// the buffers that are used as two types.
void Overlaps::findCarvedRoots() {
  std::map<TermId, std::set<const clang::Decl *>> types;
  for (EventId id : llvm::seq(events.first, events.last))
    if (context[id].kind == Event::Kind::Access)
      for (const analysis::Place &place : context.locations.of(context[id]).places) {
        std::set<const clang::Decl *> &ofRoot = types[place.root];
        for (int64_t field : place.fields)
          ofRoot.insert(context.graph.fields[field].record);
      }
  for (const auto &[root, records] : types) {
    auto sharesAllocation = [&](TermId other) {
      return other != root && context.buffers.mayShareAllocation(root, other);
    };
    if (records.size() > 1 || (context.budget.spend(types.size()) &&
                               llvm::any_of(llvm::make_first_range(types), sharesAllocation)))
      carved.insert(root);
  }
}

bool Overlaps::isUntraced(EventId id) {
  const Event &event = context[id];
  if (event.kind != Event::Kind::Access)
    return touchesMemory(event);
  return llvm::any_of(context.locations.of(event).places, [&](const analysis::Place &place) {
    return carved.contains(place.root) || !context.sharing.isTraced(place.root);
  });
}

/// A pointer is taken not to lead to where it was found.
bool Overlaps::mayMeetAnyhow(EventId a, EventId b) {
  if (context[a].isUnseen() || context[b].isUnseen())
    return true;
  return !context.sharing.mayAlias(a, b) && context.sharing.mayBeDisguisedAlias(a, b) &&
         !context.values.flowsFrom(context[a].address, b) &&
         !context.values.flowsFrom(context[b].address, a);
}

llvm::SmallVector<EventId> Overlaps::of(EventId event) {
  llvm::SmallVector<EventId> found;
  auto consider = [&](EventId other) {
    if (context.budget.spend() && touchesMemory(context[other]) && mayMeetAnyhow(event, other))
      found.push_back(other);
  };
  if (!context[event].isUnseen())
    llvm::append_range(found, context.sharing.aliasesBeside(event));
  if (isUntraced(event))
    llvm::for_each(llvm::seq(events.first, events.last), consider);
  else
    llvm::for_each(untraced, consider);
  return found;
}

} // namespace fencelint::ordering
