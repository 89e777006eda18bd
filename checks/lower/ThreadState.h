// The interpreter's state on one path through a function.

#pragma once

#include "checks/ir/EventGraph.h"

namespace fencelint::lower {

/// A thread's own object, then the fields that lead to a part of it.
using Cell = llvm::SmallVector<int64_t, 4>;

/// `condition ? a : b`. An aggregate is chosen field by field, so that each is as easy to find.
TermId either(TermId condition, TermId a, TermId b, Terms &terms);

/// Where a thread stands on one path, and what its own variables hold.
class ThreadState {
public:
  /// The events that the next one follows. None means that the path has ended.
  llvm::SmallVector<EventId, 2> tails;
  TermId guard = 0;

  bool isLive() const { return !tails.empty(); }
  size_t size() const { return objects.size(); }
  bool holds(int64_t object) const { return valueOf(object) != 0; }

  /// 0 if the object does not exist.
  TermId read(const Cell &cell, Terms &terms) const;
  void write(const Cell &cell, TermId value, Terms &terms);
  void forget(int64_t object);

  /// The cells of `earlier`'s objects that now hold something else.
  std::vector<Cell> changedSince(const ThreadState &earlier, Terms &terms) const;

  /// Joins another path into this one.
  void merge(ThreadState other, Terms &terms);

private:
  /// One term holds all of an object, so that a branch copies only this flat list.
  struct Object {
    int32_t number;
    TermId value;
  };

  size_t indexOf(int64_t object) const;
  TermId valueOf(int64_t object) const;

  std::vector<Object> objects; ///< In order of number.
};

} // namespace fencelint::lower
