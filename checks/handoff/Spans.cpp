// Which threads a signal joins: those of a block, of a GPU or of the system.

#include "checks/handoff/HandOffs.h"

#include "llvm/ADT/STLExtras.h"

namespace fencelint::handoff {

using analysis::Relation;

namespace {

/// A remainder maps many keys to one word.
bool isPickedModulo(analysis::AnalysisContext &context, EventId word) {
  return llvm::any_of(context.locations.of(context[word]).offset.atoms(), [&](TermId atom) {
    return context.graph.terms[context.graph.terms.unconverted(atom)].op == Op::Remainder;
  });
}

} // namespace

/// A value that each block looks up is presumed to be its own. A signal that is picked by such a
/// value shows the opposite, if it would otherwise join no two threads at all.
bool HandOffs::sharesKey(EventId write, EventId read) {
  return context.conflicts.between(write, read, Relation::OtherBlock).doubt ==
             analysis::Conflict::Doubt::Presumed &&
         context.values.has(context[read].address, analysis::ByMemory) &&
         (!context.conflicts.mayMeet(write, read, Relation::SameBlock) ||
          (context[read].scope > ThreadScope::Block && isLock(read) &&
           isPickedModulo(context, read)));
}

/// The author's own choice of a wide atomic, or of a wide fence beside it, tells of sharing that
/// cannot be seen.
bool HandOffs::showsSystemScope(EventId signal, analysis::Direction outwards) {
  const Event &own = context[signal];
  auto [entry, isNew] = systemWide.try_emplace(
      {signal, outwards}, own.mode == AccessMode::Atomic && own.scope == ThreadScope::System);
  bool &shows = entry->second;
  if (isNew && withSystemFence.contains(own.entry))
    context.flow.search({signal}, outwards, [&](const analysis::Step &step) {
      const Event &event = context[step.event];
      shows |= event.kind == Event::Kind::Fence && event.scope == ThreadScope::System;
      return !shows && (event.kind != Event::Kind::Fence || event.scope == ThreadScope::Block);
    });
  return shows;
}

/// The pointers that an access has picked from an array of them.
llvm::SmallVector<TermId> HandOffs::tableEntriesOf(EventId access) {
  const Terms &terms = context.graph.terms;
  const analysis::Location &location = context.locations.of(context[access]);
  llvm::SmallVector<TermId> atoms = location.offset.atoms();
  bool isPicked = llvm::all_of(location.places, [&](const analysis::Place &place) {
    return terms[place.root].op == Op::Loaded || terms[place.root].op == Op::Element;
  });
  llvm::erase_if(atoms, [&](TermId atom) {
    return !isPicked || (terms[atom].op != Op::Loaded && terms[atom].op != Op::Element);
  });
  return atoms;
}

bool HandOffs::isForUnseenCallers(EventId access) {
  const analysis::Location &location = context.locations.of(context[access]);
  return context.shapes.launchesOf(context[access].entry).empty() &&
         llvm::none_of(location.places, [&](const analysis::Place &place) {
           return context.graph.terms[place.root].op == Op::Variable;
         });
}

bool HandOffs::mayReachPeers(EventId word) {
  return (hasSystemScope && isForUnseenCallers(word)) ||
         ((hasSystemScope || context.graph.hasPeers) && !tableEntriesOf(word).empty());
}

Span HandOffs::spanOf(EventId write, EventId read) {
  constexpr Span block{ThreadScope::Block, ThreadScope::Block, true};
  if (context.isHosts(write) || context.isHosts(read) ||
      context.sharing.isSharedAcrossDevices(write, read))
    return {ThreadScope::System, ThreadScope::System};

  const analysis::Location &seen = context.locations.of(context[read]);
  if (seen.isShared())
    return block;
  ThreadScope safe = showsSystemScope(write, analysis::Direction::Backward) ||
                             showsSystemScope(read, analysis::Direction::Forward)
                         ? ThreadScope::System
                         : ThreadScope::Device;
  // A process writes to its peer's entry of a table, and polls its own.
  if (safe == ThreadScope::System || context.graph.hasPeers)
    if (tableEntriesOf(write) != tableEntriesOf(read))
      return {ThreadScope::System, ThreadScope::System};
  // Within one kernel, a wide fence may be there for some other word.
  if (context[write].entry != context[read].entry && safe == ThreadScope::System &&
      isForUnseenCallers(write) && isForUnseenCallers(read))
    return {safe, safe};
  if (context[write].entry != context[read].entry)
    return {seen.space == AddressSpace::Global ? ThreadScope::Device : ThreadScope::Block, safe};

  std::optional<bool> manyBlocks = context.shapes.hasManyBlocks(context[read].entry);
  // A lock works for any grid, unlike a hand-off between two threads that are picked by index.
  if (!manyBlocks && context[read].scope > ThreadScope::Block && isLock(read))
    manyBlocks = true;
  if (manyBlocks == false ||
      !(context.conflicts.mayMeet(write, read, Relation::OtherBlock) || sharesKey(write, read)))
    return {ThreadScope::Block, safe, true};
  return {manyBlocks && seen.space == AddressSpace::Global ? ThreadScope::Device
                                                           : ThreadScope::Block,
          safe};
}

ThreadScope HandOffs::possibleSpanOf(EventId write, EventId read) {
  bool staysInBlock = context.locations.of(context[read]).isShared();
  return std::max(spanOf(write, read).demanded,
                  staysInBlock ? ThreadScope::Block : ThreadScope::Device);
}

} // namespace fencelint::handoff
