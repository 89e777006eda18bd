// Finds all that the PTX memory model allows of a few threads.

#pragma once

#include "test/random/oracle/Thread.h"

#include <set>

namespace fencelint::oracle {

/// The words of global memory that are not zero at the end, by address.
using Outcome = std::map<int64_t, int64_t>;

struct Behaviour {
  std::set<Outcome> outcomes;
  bool mayHang = false;
  bool hasRace = false;
  bool isTooLarge = false; ///< Then the rest is incomplete.
};

/// Memory starts at zero. A run in which a thread makes more than 16 accesses does not count. Fails
/// on an instruction that is not known.
llvm::Expected<Behaviour> explore(llvm::ArrayRef<Placement> placements);

} // namespace fencelint::oracle
