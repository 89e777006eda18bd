#include "checks/rules/tighten/Protocols.h"

#include "checks/rules/tighten/Retries.h"

namespace fencelint::tighten {
namespace {

/// What a search backwards from a write has passed.
enum Mark : uint8_t { Released = 1, Acquired = 2, Succeeded = 4, Fenced = Released | Acquired };

void noteFence(const Event &event, ThreadScope span, uint8_t &marks) {
  if (event.kind != Event::Kind::Fence || event.scope < span)
    return;
  marks |= event.releases ? Released : 0;
  marks |= event.acquires && (marks & Released) ? Acquired : 0;
}

} // namespace

std::vector<EventId> Protocols::writesOf(const Word &word) const {
  std::vector<EventId> writes = word.accesses;
  std::erase_if(writes, [&](EventId access) { return !context[access].writes; });
  return writes;
}

Protocols::Role Protocols::roleOf(const Word &word) {
  auto [entry, isNew] = roles.try_emplace(&word, Role::Other);
  if (isNew && word.doubt == KeepReason::None && llvm::all_of(word.accesses, [&](EventId access) {
        return words.facts.entries[context[access].entry].hasFixedNumbers;
      }))
    entry->second = isFlag(word) ? Role::Flag : isLock(word) ? Role::Lock : Role::Other;
  return entry->second;
}

/// Every write stores the same constant, so none can tell which of them it read.
bool Protocols::isFlag(const Word &word) {
  std::vector<EventId> writes = writesOf(word);
  auto setsIt = [&](EventId write) {
    const Event &event = context[write];
    return (event.rmw == RmwKind::None || event.rmw == RmwKind::Exchange) &&
           !words.isObserved(write) && event.value == context[writes.front()].value &&
           context.graph.terms.constantOf(event.value) && isFencedFromReads(write);
  };
  // An exchange that reads from an idle update can acquire by it.
  auto releasesNothing = [&](EventId access) {
    return !context[access].isIdleUpdate || !frontiers.of(access, Direction::Backward).isOrdered ||
           waitsForFlag(access);
  };
  return !writes.empty() && llvm::all_of(writes, setsIt) &&
         llvm::all_of(word.accesses, releasesNothing);
}

/// A thread that sets a flag because another has, passes that one's release on only by a fence.
bool Protocols::isFencedFromReads(EventId write) {
  const Word &word = words.of(write);
  bool isFenced = true;
  frontiers.search(write, Direction::Backward, [&](analysis::Step &step) {
    const Event &event = context[step.event];
    step.marks |= context[write].releases ? Released : 0;
    step.marks &= event.arrives() ? ~Acquired : ~0;
    noteFence(event, word.span, step.marks);
    if (event.isStrong() && words.isObserved(step.event))
      isFenced &= (step.marks & Released) &&
                  (&words.of(step.event) != &word || event.acquires || (step.marks & Acquired));
    return isFenced;
  });
  return isFenced;
}

bool Protocols::waitsForFlag(EventId read) {
  TermId value = context[writesOf(words.of(read)).front()].value;
  return waitsFor(context, read, *context.graph.terms.constantOf(value));
}

bool Protocols::isRetried(EventId attempt) {
  return words.facts.entries[context[attempt].entry].hasFixedComputations &&
         isRetriedToSuccess(context, attempt);
}

/// Only the thread that has changed the word from free to held writes it again. So its store
/// replaces its own write, as an exchange would.
bool Protocols::isLock(const Word &word) {
  std::vector<EventId> attempts;
  std::vector<EventId> unlocks;
  for (EventId write : writesOf(word))
    (words.isObserved(write) ? attempts : unlocks).push_back(write);
  if (attempts.empty() || unlocks.empty())
    return false;
  TermId held = context[attempts.front()].value;
  TermId free = context[unlocks.front()].value;
  auto takesIt = [&](EventId attempt) {
    const Event &event = context[attempt];
    return event.value == held && (event.rmw == RmwKind::CompareAndSwap
                                       ? event.expected == free
                                       : event.rmw == RmwKind::Exchange && isRetried(attempt));
  };
  auto freesIt = [&](EventId unlock) {
    const Event &event = context[unlock];
    return event.value == free && (event.rmw == RmwKind::None || event.rmw == RmwKind::Exchange) &&
           holdsLock(unlock, attempts);
  };
  return held != free && context.graph.terms.constantOf(held) &&
         context.graph.terms.constantOf(free) &&
         llvm::none_of(word.accesses, [&](EventId id) { return context[id].isIdleUpdate; }) &&
         llvm::all_of(attempts, takesIt) && llvm::all_of(unlocks, freesIt);
}

/// Whether each path to a write comes from a successful attempt at the same address, by way of an
/// acquire and then a release.
bool Protocols::holdsLock(EventId unlock, llvm::ArrayRef<EventId> attempts) {
  const Event &own = context[unlock];
  analysis::Facts facts = context.conditions.facts(own.guard);
  std::erase_if(facts,
                [&](auto fact) { return context.values.has(fact.first, analysis::ByIteration); });
  bool holds = true;
  analysis::Step start{unlock, static_cast<uint8_t>(own.releases ? Released : 0)};
  context.flow.search(start, Direction::Backward, [&](analysis::Step &step) {
    const Event &event = context[step.event];
    noteFence(event, words.of(unlock).span, step.marks);
    if (event.kind == Event::Kind::Assume) {
      if (llvm::any_of(attempts, [&](EventId attempt) {
            return context[attempt].address == own.address &&
                   provesSuccess(context, event.value, attempt);
          }))
        step.marks |= Succeeded;
      return !context.conditions.contradicts(facts, event.value);
    }
    if (event.writes && event.address == own.address) {
      uint8_t marks = step.marks | (event.acquires ? Acquired : 0);
      holds &= llvm::is_contained(attempts, step.event) && marks == (Fenced | Succeeded);
      return false;
    }
    // In an earlier round the same term is another address.
    bool isLoopHead = event.loop >= 0 && context.graph.loops[event.loop].events.first == step.event;
    holds &= !event.predecessors.empty() &&
             !(isLoopHead &&
               variesIn(context.graph, own.address, event.loop, [](EventId) { return false; }));
    return holds;
  });
  return holds;
}

/// An update that adds zero reads the newest value, like any other. Yet it is taken for a load
/// unless it waits for a word to leave zero, since people count on seq_cst wherever a load would
/// need it.
bool Protocols::waitsForArrivals(EventId read) {
  if (!context[read].isIdleUpdate || context[read].expected || !isWait(read) ||
      !frontiers.of(read, Direction::Backward).unpaired.empty())
    return false;
  TermId exit = signals.gateAfter(*signals.find(read)).condition;
  return llvm::none_of(context.conditions.leaves(exit),
                       [&](auto leaf) {
                         return context.conditions.valueIf(leaf.first, read, 0) ==
                                (leaf.second ? 1 : 0);
                       }) &&
         llvm::all_of(writesOf(words.of(read)),
                      [&](EventId write) { return context[write].reads; });
}

bool Protocols::mayMissWrite(EventId read) {
  const Event &event = context[read];
  if (!event.reads)
    return false;
  if (event.writes)
    return event.rmw == RmwKind::CompareAndSwap && !isRetried(read);
  return !(roleOf(words.of(read)) == Role::Flag && waitsForFlag(read)) && !waitsForArrivals(read);
}

// PTX's `red` is among the stores, since no acquire can follow from what it reads.
std::optional<EventId> Protocols::blindStoreTo(const Word &word) {
  std::vector<EventId> writes = writesOf(word);
  auto store = llvm::find_if(writes, [&](EventId write) { return !context[write].reads; });
  if (store == writes.end() || roleOf(word) != Role::Other)
    return std::nullopt;
  return *store;
}

bool Protocols::actsAsStore(EventId access) {
  return context[access].rmw == RmwKind::Exchange && !words.isObserved(access) &&
         roleOf(words.of(access)) != Role::Other;
}

/// An exchange with no release of its own may still pass another thread's on, which a store does
/// not.
bool Protocols::releasesByItself(EventId write) {
  bool releases = true;
  if (!context[write].releases)
    context.flow.search({write}, Direction::Backward, [&](analysis::Step &step) {
      const Event &event = context[step.event];
      noteFence(event, words.of(write).span, step.marks);
      releases &= !event.arrives() && !event.predecessors.empty();
      return !(step.marks & Released);
    });
  return releases;
}

bool Protocols::isOnlyWaitedFor(const Word &word) {
  return roleOf(word) == Role::Flag && llvm::all_of(word.accesses, [&](EventId access) {
           return context[access].writes ? releasesByItself(access) : waitsForFlag(access);
         });
}

bool Protocols::actsAsLoad(EventId access) {
  return context[access].isIdleUpdate && roleOf(words.of(access)) == Role::Flag;
}

} // namespace fencelint::tighten
