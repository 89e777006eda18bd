// Whether every path between a signal and its data passes the fence and the barrier it needs.

#pragma once

#include "checks/handoff/Signals.h"

namespace fencelint::handoff {

/// A release lies between payload and signal; an acquire, between signal and payload.
enum class Side { Release, Acquire };

constexpr Side opposite(Side side) { return side == Side::Release ? Side::Acquire : Side::Release; }

constexpr analysis::Direction towardsSignal(Side side) {
  return side == Side::Release ? analysis::Direction::Forward : analysis::Direction::Backward;
}
constexpr analysis::Direction towardsPayload(Side side) { return towardsSignal(opposite(side)); }

inline bool orders(const Event &event, Side side) {
  return side == Side::Release ? event.releases : event.acquires;
}

/// A payload and its signal, the earlier one first.
constexpr std::pair<EventId, EventId> inOrder(EventId payload, EventId signal, Side side) {
  return side == Side::Release ? std::pair(payload, signal) : std::pair(signal, payload);
}

/// What the paths between a signal and its payload have to pass.
struct Requirement {
  Side side;
  ThreadScope scope;                  ///< A barrier over all of it orders everything by itself.
  std::optional<ThreadScope> barrier; ///< If other threads than the signal's touch the payload.

  TermId assumed = 0;         ///< Known of the signal's value.
  bool takesAnyFence = false; ///< Whatever its scope.
  /// An access's order then counts only if it is surely to the signal's word, and a barrier only if
  /// the other side surely takes part.
  bool isForEdit = false;
  bool leavesGrid = false; ///< The other side may be in another launch.
  bool isBeside =
      false; ///< The payload is of another role, so that its place in the text says nothing.
};

/// What some path lacks.
struct Gap {
  bool fence = false;
  bool barrier = false;
  std::vector<EventId> narrowFences;
  /// If each path that lacks something may have it after all: the unknown code there, or the
  /// barrier whose threads are not known.
  std::optional<EventId> hiddenBy;

  explicit operator bool() const { return fence || barrier; }
};

/// Visits the accesses, nearest first, that are not plainly ordered with a signal at a scope, for
/// as long as `visit` returns true.
void visitExposedAccesses(analysis::AnalysisContext &context, EventId signal, Side side,
                          ThreadScope scope, llvm::function_ref<bool(EventId)> visit);

/// Follows the paths that the two events' conditions allow.
Gap findGap(analysis::AnalysisContext &context, const Signals &signals, EventId payload,
            EventId signal, const Requirement &requirement);

} // namespace fencelint::handoff
