// Sets of events and relations between them, as bits.

#pragma once

#include "checks/core/Limits.h"

#include <array>
#include <bit>
#include <cstdint>

namespace fencelint::ptx {

constexpr unsigned maxEvents = limits::modelEvents;

/// One bit for each event of a run.
using EventSet = uint64_t;

constexpr EventSet only(unsigned event) { return EventSet{1} << event; }
constexpr bool has(EventSet set, unsigned event) { return (set & only(event)) != 0; }

/// A set as a range, in rising order.
struct Members {
  EventSet rest;

  Members begin() const { return *this; }
  static Members end() { return {0}; }
  unsigned operator*() const { return std::countr_zero(rest); }
  void operator++() { rest &= rest - 1; }
  bool operator==(const Members &) const = default;
};

/// For each event, those that it leads to.
using Relation = std::array<EventSet, maxEvents>;

/// Keeps an order on `domain` transitive. False if the new edge would close a cycle.
inline bool addToOrder(Relation &order, EventSet domain, unsigned from, unsigned to) {
  if (has(order[from], to))
    return true;
  EventSet later = order[to] | only(to);
  if (has(later, from))
    return false;
  for (unsigned event : Members{domain})
    if (event == from || has(order[event], from))
      order[event] |= later;
  return true;
}

inline bool isAcyclic(const Relation &relation, EventSet domain) {
  for (EventSet before = 0; domain != before;) {
    before = domain;
    for (unsigned event : Members{before})
      if (!(relation[event] & domain))
        domain &= ~only(event);
  }
  return domain == 0;
}

} // namespace fencelint::ptx
