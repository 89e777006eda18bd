#include "checks/rules/tighten/OneWord.h"

namespace fencelint::tighten {
namespace {

using Kind = Event::Kind;

class OneWord {
public:
  OneWord(const Group &group, Words &words, Frontiers &frontiers, Protocols &protocols)
      : group(group), words(words), frontiers(frontiers), protocols(protocols),
        context(words.context) {}

  /// Coherence forbids a cycle at one word. It remains to show that nothing is ordered only by a
  /// miss that some thread has heard of.
  bool holdsAll(const Word &word, llvm::ArrayRef<Reliance> reliances) {
    return llvm::all_of(reliances,
                        [&](const Reliance &reliance) {
                          return reliance.reason != KeepReason::Unpaired &&
                                 &words.of(reliance.access) == &word;
                        }) &&
           isOneLocation(word) && llvm::all_of(group.words, [&](const Word *other) {
             return !isWrittenAfterPoint(*other) ||
                    llvm::all_of(other->accesses, [&](EventId read) {
                      return !words.isObserved(read) || isAcquiredBeforeUse(read);
                    });
           });
  }

  /// Each fence takes the place of the word's update beside it, and all data lies between a fence
  /// that follows an update and one that precedes the next.
  bool bracketsAll(const Word &word, llvm::ArrayRef<Reliance> reliances) {
    auto isUpdate = [&](EventId access) {
      const Event &event = context[access];
      return event.writes
                 ? (event.reads && !protocols.actsAsStore(access)) || protocols.holdsAsLock(word)
                 : frontiers.of(access, Direction::Backward).points.empty();
    };
    return llvm::none_of(
               reliances,
               [&](const Reliance &reliance) { return &words.of(reliance.access) == &word; }) &&
           isOneLocation(word) && llvm::all_of(word.accesses, isUpdate) &&
           llvm::all_of(group.points, [&](EventId point) {
             return context[point].kind == Kind::Fence && context[point].isSequential &&
                    context[point].scope >= word.span &&
                    llvm::any_of(bothWays, [&](Direction direction) {
                      return hasOnlyWordBeside(point, word, direction);
                    });
           });
  }

private:
  bool isWrittenAfterPoint(const Word &word) {
    return llvm::any_of(word.accesses, [&](EventId access) {
      return context[access].writes && !frontiers.of(access, Direction::Backward).points.empty();
    });
  }

  /// Whether two launches at one time may mean different bytes by an access, and yet share another
  /// word.
  bool mayDifferByLaunch(EventId access, const Word &word) {
    const Terms &terms = context.graph.terms;
    auto hasParameter = [&](llvm::ArrayRef<TermId> roots) {
      bool has = false;
      walk(terms, roots,
           [&](TermId part, TermStack &) { return !(has |= terms[part].op == Op::Parameter); });
      return has;
    };
    unsigned entry = context[access].entry;
    const analysis::Location &own = context.locations.of(context[access]);
    bool isInSight = !context.shapes.launchesOf(entry).empty();
    if (word.isShared || !hasParameter(context[access].address) ||
        (isInSight && !context.shapes.mayOverlapItself(entry)))
      return false;
    return llvm::any_of(group.words, [&](const Word *other) {
      return other != &word && !other->isShared && llvm::any_of(other->accesses, [&](EventId id) {
               return hasParameter(own.offset.atoms()) ||
                      llvm::any_of(context.locations.of(context[id]).places,
                                   [&](const analysis::Place &place) {
                                     return place.root != own.places.front().root &&
                                            (isInSight || !hasParameter(place.root));
                                   });
             });
    });
  }

  /// Whether all threads that can synchronise with each other mean the same bytes by the word.
  bool isOneLocation(const Word &word) {
    auto isFixed = [&](TermId term) { return context.values.traits(term) == 0; };
    const Event &first = context[word.accesses.front()];
    const analysis::Location &home = context.locations.of(first);
    std::map<unsigned, const analysis::Location *> byEntry;
    for (EventId access : word.accesses) {
      const analysis::Location &own = context.locations.of(context[access]);
      const analysis::Location &kernels =
          *byEntry.try_emplace(context[access].entry, &own).first->second;
      if (own.places.size() != 1 || !isFixed(context[access].address) ||
          own.places != kernels.places || own.offset != kernels.offset ||
          mayDifferByLaunch(access, word))
        return false;
      // Two kernels' parameters may differ, which only another word could bring to light.
      if ((own.places != home.places || own.offset != home.offset) && group.words.size() > 1)
        return false;
    }
    // Each block has its own, and a global word could link two blocks.
    return !word.isShared || llvm::none_of(group.words, [&](const Word *other) {
      return !other->isShared && isWrittenAfterPoint(*other);
    });
  }

  /// Whether an ordinary access may conflict with another thread's.
  bool isContested(EventId access) {
    analysis::Among among = context[access].writes ? analysis::Among::All : analysis::Among::Writes;
    auto meets = [&](EventId other) {
      return (context.shapes.mayOverlapItself(context[access].entry) && other != access) ||
             !context.conflicts.neverMeet(access, other);
    };
    auto [entry, isNew] = contested.try_emplace(access);
    if (isNew)
      entry->second =
          context.locations.of(context[access]).places.empty() ||
          llvm::any_of(context.sharing.aliasesBeside(access, among), meets) ||
          llvm::any_of(context.sharing.aliasesElsewhere(access, among), [&](EventId other) {
            return llvm::is_contained(group.entries, context[other].entry);
          });
    return entry->second;
  }

  /// Whether a condition says only that a compare-and-swap found what was read and acquired before.
  bool confirmsUpdate(TermId condition, EventId read) {
    Term test = context.graph.terms[condition];
    return protocols.signals.isUpdate(read) && test.op == Op::Equal &&
           llvm::is_contained({test.a, test.b}, context[read].expected);
  }

  /// Whether an acquire comes before all that a read's value decides and that others could notice.
  bool isAcquiredBeforeUse(EventId read) {
    constexpr uint8_t decided = 1;
    const Event &own = context[read];
    llvm::SmallVector<int, 4> loops = context.flow.loopsAround(read);
    bool isRetry = protocols.signals.isUpdate(read) && !loops.empty();
    bool isAcquired = true;
    auto dependsOn = [&](TermId term) { return context.values.flowsFrom(term, read); };
    if (!own.acquires)
      frontiers.search(read, Direction::Forward, [&](analysis::Step &step) {
        const Event &event = context[step.event];
        if (event.kind == Kind::Assume && dependsOn(event.value) &&
            !confirmsUpdate(event.value, read))
          step.marks = decided;
        // The next try starts as the first did.
        if (isRetry && step.event == context.graph.loops[loops.front()].events.first)
          step.marks = 0;
        if (event.kind != Kind::Access)
          return event.kind != Kind::Fence || !event.acquires || event.scope < words.of(read).span;
        // An update of the same word passes on what was released to it.
        bool isNoticed = event.isStrong()
                             ? event.writes && (!event.reads || event.address != own.address)
                             : isContested(step.event);
        if (isNoticed && (step.marks == decided || dependsOn(event.address) ||
                          (event.isStrong() && dependsOn(event.value))))
          isAcquired = false;
        if (event.writes && !event.isStrong() && dependsOn(event.value))
          step.marks = decided;
        return isAcquired;
      });
    return isAcquired;
  }

  /// Whether one thread of each block runs all fences, so that they add no order within a block.
  bool hasOneFencingThread(unsigned entry) {
    std::vector<EventId> points = group.points;
    std::erase_if(points, [&](EventId point) { return context[point].entry != entry; });
    return llvm::all_of(points, [&](EventId point) {
      return context.conflicts.areOfOneThread(point, points.front());
    });
  }

  bool hasOnlyWordBeside(EventId fence, const Word &word, Direction direction) {
    constexpr uint8_t metWord = 1;
    bool isAlone = true;
    frontiers.search(fence, direction, [&](analysis::Step &step) {
      const Event &event = context[step.event];
      if (event.isStrong() && &words.of(step.event) == &word)
        step.marks = metWord;
      else if (event.kind == Kind::Fence || event.arrives())
        isAlone &= step.marks == metWord;
      else if (event.kind == Kind::Access && (event.isStrong() || isContested(step.event)))
        isAlone &= words.isInShared(step.event) && hasOneFencingThread(event.entry);
      return isAlone && event.kind != Kind::Fence;
    });
    return isAlone;
  }

  const Group &group;
  Words &words;
  Frontiers &frontiers;
  Protocols &protocols;
  analysis::AnalysisContext &context;
  std::map<EventId, bool> contested;
};

} // namespace

bool isOrderedByOneWord(const Group &group, llvm::ArrayRef<Reliance> reliances, Words &words,
                        Frontiers &frontiers, Protocols &protocols) {
  auto isUnderstood = [&](unsigned entry) {
    const EntryFacts &facts = words.facts.entries[entry];
    return facts.keepReason == KeepReason::None && facts.hasFixedNumbers;
  };
  auto isInSight = [](const Reliance &reliance) {
    return reliance.reason != KeepReason::UnseenPartner &&
           reliance.reason != KeepReason::SequenceLock;
  };
  OneWord proof(group, words, frontiers, protocols);
  return llvm::all_of(group.entries, isUnderstood) && llvm::all_of(reliances, isInSight) &&
         llvm::any_of(group.words, [&](const Word *word) {
           return proof.holdsAll(*word, reliances) || proof.bracketsAll(*word, reliances);
         });
}

} // namespace fencelint::tighten
