#include "checks/rules/tighten/SourceFacts.h"

#include "clang/AST/Expr.h"

namespace fencelint::tighten {
namespace {

using namespace clang;

/// Whether the rules for tightening know all that an event may rely on a fence for.
bool isModelled(const Event &event) {
  if (event.isOrderGuessed)
    return false;
  switch (event.kind) {
  case Event::Kind::Join:
  case Event::Kind::Assume:
  case Event::Kind::Shuffle:
  case Event::Kind::Print:
    return true;
  case Event::Kind::Access:
    return event.mode != AccessMode::Uncached && event.proxy == Proxy::Generic &&
           !event.mayBeHoisted && event.space != AddressSpace::ClusterShared &&
           event.scope != ThreadScope::Cluster;
  case Event::Kind::Fence:
    return event.space == AddressSpace::Generic && event.scope != ThreadScope::Cluster;
  case Event::Kind::Barrier:
  case Event::Kind::Arrive:
    return event.scope <= ThreadScope::Block && !event.address;
  default:
    return false;
  }
}

bool isWholeStatement(const Event &event, const EventGraph &graph) {
  const auto *statement =
      event.statement < 0 ? nullptr : dyn_cast<Expr>(graph.statements[event.statement].syntax);
  const auto *call = dyn_cast_if_present<CallExpr>(event.syntax);
  const FunctionDecl *callee = call ? call->getDirectCallee() : nullptr;
  return statement && call && statement->IgnoreImplicit()->IgnoreParenCasts() == event.syntax &&
         // These also answer through an argument.
         !(callee && callee->getIdentifier() &&
           (callee->getName().contains("compare_exchange") ||
            callee->getName().starts_with("__nv_")));
}

EntryFacts factsOf(unsigned index, const EventGraph &graph, bool isFaulty,
                   unseen::UnseenCode &unseenCode) {
  const Entry &entry = graph.entries[index];
  ArrayRef<Event> events =
      ArrayRef(graph.events).slice(entry.events.first, entry.events.last - entry.events.first);
  if (entry.kind != Entry::Kind::Kernel)
    return {.keepReason = KeepReason::UnseenCaller,
            .isDead = entry.kind == Entry::Kind::DeviceFunction && !entry.function->isUsed() &&
                      !unseenCode.hasUnseenCaller(*entry.function)};
  if (llvm::none_of(events, [](const Event &event) {
        return event.isStrong() || event.kind == Event::Kind::Fence;
      }))
    return {};
  unseen::Variation variation = unseenCode.variationOf(index);
  return {.keepReason = isFaulty                                   ? KeepReason::Faulty
                        : variation == unseen::Variation::Anything ? KeepReason::Conditional
                        : llvm::all_of(events, isModelled)         ? KeepReason::None
                                                                   : KeepReason::UnseenCode,
          .hasFixedNumbers = variation < unseen::Variation::Numbers,
          .hasFixedComputations = variation < unseen::Variation::Computations};
}

} // namespace

SourceFacts readSourceFacts(const EventGraph &graph, const std::set<unsigned> &faultyEntries,
                            unseen::UnseenCode &unseenCode) {
  SourceFacts facts{.mayShareMemory = unseenCode.mayShareMemory()};
  for (unsigned entry = 0; entry < graph.entries.size(); ++entry)
    facts.entries.push_back(factsOf(entry, graph, faultyEntries.contains(entry), unseenCode));
  for (auto [id, event] : llvm::enumerate(graph.events))
    if (event.isStrong() && event.writes && isWholeStatement(event, graph))
      facts.discarded.insert(id);
  for (auto [index, symbol] : llvm::enumerate(graph.symbols))
    if (symbol.kind == Symbol::Kind::Global &&
        (symbol.isExternal || unseenCode.isNamedOutOfSight(symbol.name)))
      facts.symbolsUsedOutOfSight.insert(static_cast<int64_t>(index));
  return facts;
}

} // namespace fencelint::tighten
