// The seq_cst fences that are nearest to each strong access, and whether they pair with it.

#pragma once

#include "checks/rules/tighten/Words.h"

namespace fencelint::tighten {

using analysis::Direction;

inline constexpr Direction bothWays[] = {Direction::Backward, Direction::Forward};

/// Whether an event releases, for an access that lies ahead of it, or acquires, for one behind it.
/// The direction is that in which the event is found from the access.
inline bool ordersFrom(const Event &event, Direction direction) {
  return direction == Direction::Backward ? event.releases : event.acquires;
}

/// The seq_cst points that happen before an access, or after it, with no seq_cst fence in between.
struct Frontier {
  std::set<EventId> nearest; ///< Those that are reached within the access's own block.
  std::set<EventId> points;  ///< With those that may be reached by way of another thread's.
  /// Those from which only a barrier, or half a synchronisation, leads to the access. No release or
  /// acquire pattern of the access's own thread stands in for them.
  std::set<EventId> unpaired;
  bool isOrdered = false; ///< Whether any release precedes it, or any acquire follows.
};

class Frontiers {
public:
  explicit Frontiers(Words &words) : words(words), context(words.context) {}

  const Frontier &of(EventId access, Direction direction);

  /// Like `Flow::search`, but also goes on from the barriers that other threads may meet one at.
  void search(EventId start, Direction direction,
              llvm::function_ref<bool(analysis::Step &)> advance);

  /// All of an entry point's barriers of one scope, unless every thread takes them in one order.
  llvm::ArrayRef<EventId> partnersOf(const Event &barrier);

private:
  bool pass(EventId access, Direction direction, analysis::Step &step, Frontier &frontier);

  Words &words;
  analysis::AnalysisContext &context;
  std::map<std::pair<EventId, Direction>, Frontier> known;
  std::map<std::pair<unsigned, ThreadScope>, std::vector<EventId>> partners;
};

} // namespace fencelint::tighten
