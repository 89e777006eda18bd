// Computes terms for given values of their leaves.

#pragma once

#include "checks/ir/Terms.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"

#include <array>

namespace fencelint::inline ir {

/// A leaf is any part that is neither a constant nor computed, such as a thread's index or a read.
class Evaluator {
public:
  Evaluator(const Terms &terms, llvm::ArrayRef<TermId> roots);

  /// Every part of the roots, with operands before their operators.
  llvm::ArrayRef<TermId> parts() const { return ids; }
  llvm::ArrayRef<TermId> leaves() const { return leafIds; }

  /// False if some part is undefined, which then counts as 0.
  bool run(llvm::function_ref<int64_t(const Term &leaf)> valueOf);
  /// The value of a part in the last run.
  int64_t operator[](TermId part) const { return values[indexOf(part)]; }

  /// The same for all parts, in their order.
  llvm::ArrayRef<int64_t> results() const { return values; }
  unsigned indexOf(TermId part) const;

private:
  struct Step {
    Term term;
    std::array<unsigned, 3> operands; ///< The first stands in for one that the operator lacks.
    bool isDefined = true;
    bool hasChanged = false; ///< In the last run. Most runs change few leaves.
  };

  std::vector<TermId> ids;
  std::vector<TermId> leafIds;
  std::vector<Step> steps;
  std::vector<int64_t> values;
  bool hasRun = false;
};

} // namespace fencelint::inline ir
