// Rewrites terms so that values which are bound to be equal are spelled alike.

#pragma once

#include "checks/analysis/Values.h"
#include "checks/ir/Polynomial.h"

namespace fencelint::analysis {

/// In a closed form, a loop's counter is its first value and some steps, a read of memory that the
/// entry point never writes is a `Loaded`, and a shared variable that is set once is that value.
class ClosedForms {
public:
  ClosedForms(EventGraph &graph, Values &values);

  TermId of(TermId term);
  const Polynomial &polynomialOf(TermId term) { return polynomials.of(of(term)); }
  /// Whether a term is computed from an atom of a polynomial, or read from an address that is.
  bool mentions(TermId term, TermId atom);

  /// How far each iteration moves a loop's variable, if that is all it does to it; else 0.
  TermId stepOf(TermId loopValue);
  /// How far a variable with a step is from its first value.
  TermId distanceOf(TermId loopValue);

private:
  TermId close(TermId id);
  TermId closeRead(TermId id);
  llvm::SmallVector<TermId, 2> basesOf(TermId address) const;

  EventGraph &graph;
  Terms &terms;
  Values &values;
  Polynomials polynomials;
  std::set<std::pair<unsigned, TermId>> written; ///< An entry point, and what it stores through.
  llvm::DenseMap<TermId, TermId> known;
  unsigned depth = 0;
};

} // namespace fencelint::analysis
