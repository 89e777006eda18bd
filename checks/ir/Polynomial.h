// Offsets as sums of products, which is the form in which they are compared.

#pragma once

#include "checks/ir/Terms.h"

#include "llvm/ADT/SmallVector.h"

#include <map>

namespace fencelint::inline ir {

/// A product of atoms, in order. An atom is a term that is not itself a sum or a product.
using Monomial = llvm::SmallVector<TermId, 2>;

/// No coefficient is zero. The empty monomial holds the constant.
struct Polynomial : std::map<Monomial, int64_t> {
  using map::map;

  void add(const Monomial &monomial, int64_t coefficient);
  void add(const Polynomial &other, int64_t factor = 1);
  Polynomial times(const Polynomial &other) const;

  int64_t constant() const;
  bool isConstant() const { return size() == count({}); }
  llvm::SmallVector<TermId> atoms() const;
  TermId toTerm(Terms &terms) const;
};

/// Multiplies terms out. It takes for granted that sums and products of 32 bits or more do not wrap
/// round where they make an address.
class Polynomials {
public:
  explicit Polynomials(const Terms &terms) : terms(terms) {}

  const Polynomial &of(TermId term);

private:
  std::optional<Polynomial> expand(TermId id);

  const Terms &terms;

  std::map<TermId, Polynomial> known;
  unsigned depth = 0;
};

} // namespace fencelint::inline ir
