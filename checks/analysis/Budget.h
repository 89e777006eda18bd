// Bounds the work on each entry point.

#pragma once

#include "checks/core/Limits.h"
#include "checks/ir/EventGraph.h"

#include "llvm/ADT/DenseMap.h"

#include <algorithm>
#include <vector>

namespace fencelint::analysis {

/// Once an account is spent, every answer for it is worthless, and whoever asked has to say so.
class Budget {
public:
  explicit Budget(const std::vector<Entry> &entries)
      : left(3 * entries.size() + 1, limits::searchSteps) {
    llvm::DenseMap<const void *, size_t> byText;
    for (const Entry &entry : entries)
      firstInstantiations.push_back(
          byText.try_emplace(entry.written, firstInstantiations.size()).first->second);
    workOnUnit();
  }

  void workOn(size_t entry) { account = 3 * entry; }
  /// For the searches whose faults only `Strict` reports, which must not starve the others.
  void workOnStrict(size_t entry) { account = 3 * entry + 1; }
  /// A repair is for the text that all of a template's instantiations share, and so is its account.
  void workOnRepairs(size_t entry) { account = 3 * firstInstantiations[entry] + 2; }
  /// For work that belongs to no one entry point.
  void workOnUnit() { account = left.size() - 1; }

  /// False if nothing is left.
  bool spend(size_t steps = 1) {
    left[account] -= std::min(steps, left[account]);
    return !isSpent();
  }
  /// Spends all of it if a recursion has gone too deep.
  bool allowsDepth(unsigned depth) { return spend(depth > limits::termDepth ? left[account] : 1); }
  bool isOnStrict() const { return account % 3 == 1; }
  bool isSpent() const { return left[account] == 0; }

private:
  std::vector<size_t> left;
  std::vector<size_t> firstInstantiations; ///< By entry point.
  size_t account = 0;
};

} // namespace fencelint::analysis
