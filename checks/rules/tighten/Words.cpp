#include "checks/rules/tighten/Words.h"

#include "checks/analysis/Strangers.h"

#include "llvm/ADT/IntEqClasses.h"
#include "llvm/ADT/Sequence.h"

namespace fencelint::tighten {
namespace {

/// Whether a number is computed from an address, so that adding it may lead to another object.
bool mentionsVariable(const Terms &terms, TermId number) {
  bool holds = false;
  walk(terms, number,
       [&](TermId part, TermStack &) { return !(holds |= terms[part].op == Op::Variable); });
  return holds;
}

} // namespace

Words::Words(analysis::AnalysisContext &context, const SourceFacts &facts)
    : context(context), facts(facts) {
  std::vector<EventId> strong;
  std::vector<TermId> operands;
  for (auto [id, event] : llvm::enumerate(context.graph.events)) {
    if (context.isHosts(id) || facts.entries[event.entry].isDead)
      continue;
    if (event.isStrong())
      strong.push_back(id);
    llvm::append_values(operands, event.address, event.value, event.expected);
  }
  walk(context.graph.terms, operands, [&](TermId part, TermStack &) {
    if (accessOf(context.graph, part))
      used.insert(context.graph.terms[part].value);
    return true;
  });
  sortIntoWords(strong);
  sortIntoGroups();
  analysis::Strangers strangers(context);
  for (Word &word : words)
    for (EventId access : word.accesses)
      if (word.doubt == KeepReason::None)
        word.doubt =
            strangers.findTo(access) ? KeepReason::UnseenPartner : doubtAbout(access, word);
  for (const Event &event : context.graph.events)
    if (event.kind == Event::Kind::Assume)
      noteSequenceLocks(event.value);
}

bool Words::isInShared(EventId access) const {
  const EventGraph &graph = context.graph;
  // Another number may pick another pointer from a table.
  bool isShared =
      context[access].address != 0 && facts.entries[context[access].entry].hasFixedNumbers;
  walk(graph.terms, context[access].address, [&](TermId part, TermStack &more) {
    Term term = graph.terms[part];
    if (term.op == Op::Member || (term.op == Op::Offset && !mentionsVariable(graph.terms, term.b)))
      more.push_back(term.a);
    else if (term.op == Op::Select)
      llvm::append_values(more, term.b, term.c);
    else if (term.op != Op::LoopValue)
      isShared &= term.op == Op::Variable && graph.symbols[term.value].kind == Symbol::Kind::Shared;
    return term.op == Op::LoopValue;
  });
  return isShared;
}

void Words::sortIntoWords(llvm::ArrayRef<EventId> accesses) {
  llvm::IntEqClasses classes(accesses.size());
  for (unsigned one = 0; one < accesses.size(); ++one)
    for (unsigned other = 0; other < one; ++other)
      if (classes.findLeader(one) != classes.findLeader(other) &&
          context.sharing.isSuspectedAlias(accesses[one], accesses[other]))
        classes.join(one, other);
  classes.compress();
  words.resize(classes.getNumClasses());
  for (auto [index, access] : llvm::enumerate(accesses)) {
    Word &word = words[classes[index]];
    word.accesses.push_back(access);
    word.isShared &= isInShared(access);
    byAccess[access] = &word;
  }
}

void Words::sortIntoGroups() {
  llvm::IntEqClasses classes(context.graph.entries.size());
  for (const Word &word : words)
    for (EventId access : word.accesses)
      classes.join(context[access].entry, context[word.accesses.front()].entry);
  classes.compress();
  groupList.resize(classes.getNumClasses());
  std::vector<ThreadScope> widest(groupList.size(), ThreadScope::Block);
  for (auto [index, entry] : llvm::enumerate(context.graph.entries)) {
    if (entry.kind == Entry::Kind::Host || facts.entries[index].isDead)
      continue;
    Group &group = groupList[classes[index]];
    group.entries.push_back(index);
    for (EventId id : llvm::seq(entry.events.first, entry.events.last))
      if (isOrderingPoint(context[id]) && !context[id].arrives() && !context[id].waits()) {
        group.points.push_back(id);
        widest[classes[index]] = std::max(widest[classes[index]], context[id].scope);
      }
  }
  for (Word &word : words) {
    word.group = classes[context[word.accesses.front()].entry];
    word.span = word.isShared || widest[word.group] == ThreadScope::Block ? ThreadScope::Block
                                                                          : ThreadScope::Device;
    groupList[word.group].words.push_back(&word);
  }
}

KeepReason Words::doubtAbout(EventId access, const Word &word) {
  const Event &event = context[access];
  const EventGraph &graph = context.graph;
  auto isBeyondSight = [&](const analysis::Place &place) {
    Term root = graph.terms[place.root];
    if (root.op == Op::Variable)
      return graph.symbols[root.value].kind == Symbol::Kind::Managed ||
             (!word.isShared && facts.symbolsUsedOutOfSight.contains(root.value));
    return !llvm::is_contained({Op::Parameter, Op::Field, Op::Element, Op::Loaded}, root.op);
  };
  const std::vector<analysis::Place> &places = context.locations.of(event).places;
  // Accesses synchronise only if they are of one size, and each is in the other's scope.
  auto differsInSize = [&](EventId other) {
    unsigned entry = context[other].entry;
    // A template's instantiations that nothing launches are alternatives.
    return context[other].size != event.size &&
           (entry == event.entry || context.shapes.isLaunched(entry) ||
            graph.entries[entry].written != graph.entries[event.entry].written);
  };
  bool isUnlike = event.scope < word.span || llvm::any_of(word.accesses, differsInSize);
  bool mayBeHosts = !word.isShared && event.isSequential && event.scope == ThreadScope::System &&
                    facts.mayShareMemory;
  return facts.entries[event.entry].keepReason != KeepReason::None || isUnlike || mayBeHosts ||
                 places.empty() || llvm::any_of(places, isBeyondSight) ||
                 context.sharing.isSharedWithHost(access) ||
                 context.sharing.mayBeAcrossDevices(access)
             ? KeepReason::UnseenPartner
             : KeepReason::None;
}

/// Data that is read between two looks at one word races on purpose, so no proof holds for it.
void Words::noteSequenceLocks(TermId condition) {
  std::map<TermId, EventId> firstLooks;
  for (EventId look : context.values.sources(condition)) {
    if (!byAccess.contains(look) || context[look].writes)
      continue;
    EventId first = firstLooks.try_emplace(context[look].address, look).first->second;
    if (llvm::any_of(llvm::seq(first, look), [&](EventId id) {
          return context[id].reads && context[id].address != context[look].address;
        }))
      byAccess[look]->doubt = KeepReason::SequenceLock;
  }
}

} // namespace fencelint::tighten
