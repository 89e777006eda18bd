// One run of a few threads, and the axioms of the PTX memory model about it.

#pragma once

#include "test/random/oracle/Thread.h"

namespace fencelint::oracle {

/// A set of events, by their numbers.
using Events = uint64_t;
inline constexpr size_t mostEvents = 64;
/// In place of an event, for the value that memory starts with.
inline constexpr int initialWrite = -1;

struct Event {
  Action action; ///< With the address of the block's own copy, if it is in shared memory.
  unsigned thread;
  bool reads = false;
  bool writes = false;
  int source = initialWrite;
  int64_t written = 0;
  /// The place of its write among those to its address, from 1; else that of the write it read.
  unsigned position = 0;
  Events observed = 0; ///< The writes that it reads, directly or by way of updates.
};

/// Events are added in an order in which each read follows its write. So load buffering is left
/// out; with ordinary accesses it would be a race, which is found in any case.
class Execution {
public:
  explicit Execution(llvm::ArrayRef<Placement> placements)
      : placements(placements), latest(placements.size()) {}

  /// Adds a write after `position` others, or a read. False if the axioms forbid it already.
  bool add(Event event);
  /// Orders what one thread has done before what another does next.
  void synchronise(unsigned thread, Events earlier) { latest[thread] |= earlier; }
  Events pastOf(unsigned thread) const { return latest[thread]; }

  llvm::ArrayRef<Event> all() const { return events; }
  int64_t valueOf(int write) const { return write == initialWrite ? 0 : events[write].written; }
  int64_t finalValueAt(int64_t address) const;

  struct Verdict {
    bool isAllowed = false;
    bool hasRace = false;
  };
  /// Tries the orders of the seq_cst fences.
  Verdict judge() const;

private:
  /// By event: those before it in base causality order.
  using Order = llvm::SmallVector<Events, mostEvents>;
  using Pair = std::pair<unsigned, unsigned>;

  bool areMorallyStrong(const Event &a, const Event &b) const;
  Events releasesOf(unsigned write, const Event &acquire) const;
  Events synchronisersOf(unsigned acquire) const;
  bool isCoherent(const Order &order, unsigned later) const;
  bool causes(const Order &order, unsigned a, unsigned b) const;
  void search(const Order &order, std::vector<Pair> unordered, Verdict &verdict) const;

  llvm::ArrayRef<Placement> placements;
  llvm::SmallVector<Event, 0> events;
  Order before;
  llvm::SmallVector<Events, 4> latest; ///< By thread: what precedes its next event.
};

} // namespace fencelint::oracle
