#include "checks/rules/tighten/Cycles.h"

#include "llvm/ADT/STLExtras.h"

namespace fencelint::tighten {
namespace {

using llvm::BitVector;
using Relation = std::vector<BitVector>;

Relation emptyRelation(size_t rows, size_t columns) { return {rows, BitVector(columns)}; }

Relation compose(const Relation &first, const Relation &second, size_t columns) {
  Relation result = emptyRelation(first.size(), columns);
  for (auto [row, middles] : llvm::zip(result, first))
    for (unsigned middle : middles.set_bits())
      row |= second[middle];
  return result;
}

Relation inverse(const Relation &relation, size_t columns) {
  Relation result = emptyRelation(columns, relation.size());
  for (auto [row, targets] : llvm::enumerate(relation))
    for (unsigned target : targets.set_bits())
      result[target].set(row);
  return result;
}

void close(Relation &relation) {
  for (size_t middle = 0; middle < relation.size(); ++middle)
    for (BitVector &row : relation)
      if (row.test(middle))
        row |= relation[middle];
}

/// Which ordering points can synchronise with which, in any number of steps or none.
Relation synchronisation(SignalWords &words) {
  llvm::ArrayRef<EventId> points = words.points();
  llvm::ArrayRef<EventId> accesses = words.accesses();
  Relation sends = emptyRelation(points.size(), accesses.size());
  Relation passes = emptyRelation(accesses.size(), accesses.size());
  Relation arrives = emptyRelation(accesses.size(), points.size());
  for (auto [index, access] : llvm::enumerate(accesses)) {
    for (auto [place, point] : llvm::enumerate(points)) {
      sends[place][index] = words.context[access].writes && words.isOrPrecedes(point, access);
      arrives[index][place] = words.context[access].reads && words.isOrPrecedes(access, point);
    }
    for (EventId partner : words.partners(access))
      passes[index].set(llvm::lower_bound(accesses, partner) - accesses.begin());
  }
  Relation result = compose(compose(sends, passes, accesses.size()), arrives, points.size());
  for (auto [index, row] : llvm::enumerate(result))
    row.set(index);
  close(result);
  return result;
}

/// A write counts as well once the thread has read it, as in IRIW.
bool isBefore(SignalWords &words, EventId access, EventId point) {
  const Event &event = words.context[access];
  return words.isOrPrecedes(access, point) ||
         (event.isStrong() && event.writes &&
          llvm::any_of(words.partners(access), [&](EventId read) {
            return words.context[read].reads && words.isOrPrecedes(read, point);
          }));
}

} // namespace

std::map<EventId, Cycle> findCycles(SignalWords &words, llvm::ArrayRef<Race> races) {
  std::map<EventId, size_t> indexOf{{unseenAccess, 0}};
  std::vector<EventId> ends{unseenAccess};
  for (const Race &race : races)
    for (EventId end : {race.first, race.second})
      if (indexOf.try_emplace(end, ends.size()).second)
        ends.push_back(end);
  const size_t count = ends.size();
  llvm::ArrayRef<EventId> points = words.points();

  Relation raced = emptyRelation(count, count);
  for (const Race &race : races)
    raced[indexOf[race.first]].set(indexOf[race.second]);
  Relation before = emptyRelation(points.size(), count);
  Relation after = before;
  Relation sameWord = emptyRelation(count, count);
  for (size_t end = 1; end < count; ++end) {
    for (auto [index, point] : llvm::enumerate(points)) {
      before[index][end] = isBefore(words, ends[end], point);
      after[index][end] = words.isOrPrecedes(point, ends[end]);
    }
    for (size_t other = 1; other < count; ++other)
      sameWord[end][other] = words.context[ends[end]].isStrong() &&
                             words.context[ends[other]].isStrong() &&
                             words.isSameWord(ends[end], ends[other]);
  }
  Relation synchronises = synchronisation(words);
  after = compose(synchronises, after, count);
  Relation ordered = compose(inverse(before, count), after, count);
  before = compose(inverse(synchronises, points.size()), before, count);

  // Accesses to one word are in order with no fence. Unseen code may order anything.
  for (auto [row, same] : llvm::zip(ordered, sameWord))
    row.reset(same);
  ordered[0].set(0);
  Relation leg = compose(ordered, raced, count);
  close(leg);
  Relation returns = compose(raced, leg, count);

  std::map<EventId, Cycle> found;
  for (auto [index, point] : llvm::enumerate(points)) {
    for (unsigned last : after[index].set_bits()) {
      BitVector firsts = returns[last];
      firsts &= before[index];
      firsts.reset(sameWord[last]);
      for (unsigned first : firsts.set_bits())
        for (EventId member : {point, ends[first], ends[last]})
          found.try_emplace(member, Cycle{ends[first], ends[last]});
    }
  }
  return found;
}

} // namespace fencelint::tighten
