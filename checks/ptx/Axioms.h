// The axioms of the PTX memory model, applied to an execution as it is being chosen.

#pragma once

#include "checks/ptx/Run.h"

namespace fencelint::ptx {

/// As the source of a read: the location's first value.
constexpr uint8_t firstValue = maxEvents;

/// An execution of a run, chosen in part. Choosing more only adds edges, so what breaks an axiom
/// now breaks it in every completion.
struct Candidate {
  EventSet sourced = 0; ///< The reads that have a source.
  std::array<uint8_t, maxEvents> source{};
  Relation base{}; ///< Program order and synchronization, with the order of `fence.sc`.
  Relation coherence{};
};

/// With program order and barriers. Nothing if the barriers deadlock.
std::optional<Candidate> emptyCandidate(const Run &run);

/// Adds the edges that the choices so far force. False if they break an axiom other than the one
/// against thin air.
bool deriveAndCheck(const Run &run, Candidate &candidate);

/// Every read has a source.
bool comesFromThinAir(const Run &run, const Candidate &candidate);

} // namespace fencelint::ptx
