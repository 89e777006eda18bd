#include "checks/rules/tighten/TotalOrder.h"

#include "checks/rules/tighten/OneWord.h"

#include "llvm/ADT/Sequence.h"

namespace fencelint::tighten {
namespace {

class WordJudge {
public:
  WordJudge(const Word &word, Words &words, Frontiers &frontiers, Protocols &protocols)
      : word(word), words(words), frontiers(frontiers), protocols(protocols),
        context(words.context) {}

  /// Those who all wait for a word to change are not each other's other side.
  bool hasWriter(bool releases) {
    return llvm::any_of(word.accesses, [&](EventId access) {
      return context[access].writes && !protocols.isWait(access) &&
             (!releases || before(access).isOrdered);
    });
  }

  bool hasAcquiringReader() {
    return llvm::any_of(word.accesses, [&](EventId access) {
      return words.isUsed(access) && after(access).isOrdered;
    });
  }

  std::vector<Reliance> judge() {
    for (EventId access : word.accesses) {
      if (word.doubt != KeepReason::None)
        add(word.doubt, access, before(access).points, after(access).points);
      if (context[access].writes)
        beforeWrites.insert(before(access).points.begin(), before(access).points.end());
      if (receives(access))
        afterReads.insert(after(access).points.begin(), after(access).points.end());
      afterAny.insert(after(access).points.begin(), after(access).points.end());
    }
    if (word.doubt != KeepReason::None)
      return found;
    if (!word.isShared)
      addUnseenPartners();
    for (EventId access : word.accesses)
      judgeAccess(access);
    if (std::optional<EventId> store =
            beforeWrites.empty() ? std::nullopt : protocols.blindStoreTo(word))
      add(KeepReason::Overwritten, *store, beforeWrites, afterAny);
    return found;
  }

  /// An access whose fence may be in an earlier or a later kernel of its stream. `fenced` has the
  /// entry points with a seq_cst point.
  std::optional<EventId> findEndWithoutFence(const std::set<unsigned> &fenced) {
    auto hasPoints = [&](Direction direction) {
      return llvm::any_of(word.accesses, [&](EventId access) {
        return (direction == Direction::Backward ? context[access].writes : receives(access)) &&
               !frontiers.of(access, direction).points.empty();
      });
    };
    bool hasPointsBefore = hasPoints(Direction::Backward);
    bool hasPointsAfter = hasPoints(Direction::Forward);
    for (EventId access : word.accesses) {
      // Within one kernel, a ticket's fences are for its winner alone.
      bool countsTickets =
          llvm::any_of(fenced, [&](unsigned entry) { return entry != context[access].entry; });
      bool waits = protocols.isWait(access);
      bool isTicket = context[access].writes && words.isUsed(access);
      bool posts = waits ? !hasWriter(/*releases=*/false) : context[access].writes;
      if ((waits || !isTicket || countsTickets) &&
          ((posts && hasPointsAfter && !isAlwaysOrdered(access, Direction::Backward)) ||
           (words.isUsed(access) && hasPointsBefore &&
            !isAlwaysOrdered(access, Direction::Forward))))
        return access;
    }
    return std::nullopt;
  }

private:
  const Frontier &before(EventId access) { return frontiers.of(access, Direction::Backward); }
  const Frontier &after(EventId access) { return frontiers.of(access, Direction::Forward); }
  bool receives(EventId access) { return context[access].reads && !protocols.actsAsStore(access); }

  /// Whether a release or an acquire is on every way between an access and one end of its kernel.
  bool isAlwaysOrdered(EventId access, Direction direction) {
    auto isEnd = [&](EventId id) {
      return context.flow.next(id, direction).empty() && !context[id].leadsToTrap;
    };
    if (ordersFrom(context[access], direction))
      return true;
    bool reachesEnd = isEnd(access);
    context.flow.search({access}, direction, [&](const analysis::Step &step) {
      const Event &event = context[step.event];
      if (event.kind == Event::Kind::Fence && ordersFrom(event, direction) &&
          event.scope >= word.span)
        return false;
      reachesEnd |= isEnd(step.event);
      return !reachesEnd;
    });
    return !reachesEnd;
  }

  void add(KeepReason reason, EventId access, std::set<EventId> points,
           const std::set<EventId> &more = {}) {
    points.insert(more.begin(), more.end());
    if (context.budget.spend(points.size()) && !points.empty())
      found.push_back({reason, access, std::move(points)});
  }

  /// Code out of sight may have a barrier between its fence and the word, or count on a miss.
  void addUnseenPartners() {
    bool isRead = hasWriter(/*releases=*/false) && hasAcquiringReader();
    bool isWritten = hasWriter(/*releases=*/true);
    for (EventId access : word.accesses) {
      const Event &event = context[access];
      if (event.writes && !isRead)
        add(KeepReason::UnseenPartner, access, before(access).points);
      // A counter is its own writer.
      if (receives(access) && !isWritten && (!event.writes || protocols.isWait(access)))
        add(KeepReason::UnseenPartner, access, after(access).points, before(access).points);
    }
  }

  void judgeAccess(EventId access) {
    if (context[access].writes && !before(access).unpaired.empty() && !afterReads.empty())
      add(KeepReason::Unpaired, access, before(access).unpaired, afterReads);
    if (receives(access) && !after(access).unpaired.empty() && !beforeWrites.empty())
      add(KeepReason::Unpaired, access, after(access).unpaired, beforeWrites);
    if (!before(access).points.empty() && protocols.mayMissWrite(access))
      add(KeepReason::MissedWrite, access, before(access).points, afterAny);
  }

  const Word &word;
  Words &words;
  Frontiers &frontiers;
  Protocols &protocols;
  analysis::AnalysisContext &context;
  std::set<EventId> beforeWrites;
  std::set<EventId> afterReads;
  std::set<EventId> afterAny;
  std::vector<Reliance> found;
};

} // namespace

std::vector<Reliance> findReliances(const Group &group, Words &words, Frontiers &frontiers,
                                    Protocols &protocols) {
  std::vector<Reliance> all;
  if (llvm::none_of(group.points, [&](EventId point) { return words.context[point].isSequential; }))
    return all;
  for (const Word *word : group.words)
    llvm::append_range(all, WordJudge(*word, words, frontiers, protocols).judge());
  if (!all.empty() && isOrderedByOneWord(group, all, words, frontiers, protocols))
    all.clear();
  return all;
}

std::optional<Reliance> findRelianceOnStreams(Words &words, Frontiers &frontiers,
                                              Protocols &protocols) {
  analysis::AnalysisContext &context = words.context;
  // Kernels that all take turns in one stream are ordered without any fence.
  if (llvm::none_of(llvm::seq<unsigned>(context.graph.entries.size()),
                    [&](unsigned entry) { return context.shapes.mayOverlapItself(entry); }))
    return std::nullopt;
  std::set<EventId> points;
  std::set<unsigned> fenced;
  for (const Group &group : words.groups())
    for (EventId point : group.points)
      if (context[point].isSequential) {
        points.insert(point);
        fenced.insert(context[point].entry);
      }
  for (const Word &word : words.all())
    if (std::optional<EventId> access =
            word.isShared
                ? std::nullopt
                : WordJudge(word, words, frontiers, protocols).findEndWithoutFence(fenced))
      return Reliance{KeepReason::Unpaired, *access, std::move(points)};
  return std::nullopt;
}

bool isHandOff(const Word &word, Words &words, Frontiers &frontiers, Protocols &protocols) {
  WordJudge judge(word, words, frontiers, protocols);
  return judge.hasWriter(/*releases=*/true) && judge.hasAcquiringReader();
}

} // namespace fencelint::tighten
