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

  /// An access whose fence may be in an earlier or a later kernel of its stream.
  std::optional<EventId> findEndWithoutFence() {
    auto hasPoints = [&](Direction direction) {
      return llvm::any_of(word.accesses, [&](EventId access) {
        return (direction == Direction::Backward ? context[access].writes : receives(access)) &&
               !frontiers.of(access, direction).points.empty();
      });
    };
    for (EventId access : word.accesses) {
      bool waits = protocols.isWait(access);
      bool posts = context[access].writes && !waits && !words.isUsed(access);
      bool listens = waits || (!context[access].writes && words.isUsed(access));
      if ((((posts && !before(access).isOrdered) || (waits && !hasWriter(/*releases=*/false))) &&
           hasPoints(Direction::Forward)) ||
          (listens && !after(access).isOrdered && hasPoints(Direction::Backward)))
        return access;
    }
    return std::nullopt;
  }

private:
  const Frontier &before(EventId access) { return frontiers.of(access, Direction::Backward); }
  const Frontier &after(EventId access) { return frontiers.of(access, Direction::Forward); }
  bool receives(EventId access) { return context[access].reads && !protocols.actsAsStore(access); }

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
  for (const Word &word : words.all()) {
    std::optional<EventId> access =
        word.isShared ? std::nullopt
                      : WordJudge(word, words, frontiers, protocols).findEndWithoutFence();
    if (!access)
      continue;
    Reliance reliance{KeepReason::Unpaired, *access};
    for (const Group &group : words.groups())
      llvm::copy_if(group.points, std::inserter(reliance.points, reliance.points.end()),
                    [&](EventId point) { return context[point].isSequential; });
    return reliance;
  }
  return std::nullopt;
}

bool isHandOff(const Word &word, Words &words, Frontiers &frontiers, Protocols &protocols) {
  WordJudge judge(word, words, frontiers, protocols);
  return judge.hasWriter(/*releases=*/true) && judge.hasAcquiringReader();
}

} // namespace fencelint::tighten
