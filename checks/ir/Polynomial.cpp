#include "checks/ir/Polynomial.h"

#include "checks/core/Limits.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/SaveAndRestore.h"

namespace fencelint::inline ir {

void Polynomial::add(const Monomial &monomial, int64_t coefficient) {
  int64_t &total = (*this)[monomial];
  total = *fold(Op::Add, {}, total, coefficient);
  if (total == 0)
    erase(monomial);
}

void Polynomial::add(const Polynomial &other, int64_t factor) {
  for (const auto &[monomial, coefficient] : other)
    add(monomial, *fold(Op::Multiply, {}, coefficient, factor));
}

Polynomial Polynomial::times(const Polynomial &other) const {
  Polynomial product;
  for (const auto &[left, first] : *this) {
    for (const auto &[right, second] : other) {
      Monomial both;
      std::ranges::merge(left, right, std::back_inserter(both));
      product.add(both, *fold(Op::Multiply, {}, first, second));
    }
  }
  return product;
}

int64_t Polynomial::constant() const {
  auto found = find({});
  return found == end() ? 0 : found->second;
}

llvm::SmallVector<TermId> Polynomial::atoms() const {
  llvm::SmallVector<TermId> all;
  for (const Monomial &monomial : llvm::make_first_range(*this))
    llvm::append_range(all, monomial);
  llvm::sort(all);
  all.erase(llvm::unique(all), all.end());
  return all;
}

TermId Polynomial::toTerm(Terms &terms) const {
  TermId sum = terms.constant(0);
  for (const auto &[monomial, coefficient] : *this) {
    TermId product = terms.constant(coefficient);
    for (TermId atom : monomial)
      product = terms.apply(Op::Multiply, product, atom);
    sum = terms.apply(Op::Add, sum, product);
  }
  return sum;
}

const Polynomial &Polynomials::of(TermId term) {
  auto [entry, isNew] = known.try_emplace(term, Polynomial{{{term}, 1}});
  if (!isNew || depth > limits::termDepth)
    return entry->second;
  llvm::SaveAndRestore deeper(depth, depth + 1);
  std::optional<Polynomial> sum = expand(term);
  auto fits = [&](const auto &summand) {
    return summand.first.size() <= limits::summands &&
           wrap(summand.second, {terms[term].type.bits}) == summand.second;
  };
  if (sum && sum->size() <= limits::summands && llvm::all_of(*sum, fits))
    entry->second = std::move(*sum);
  return entry->second;
}

std::optional<Polynomial> Polynomials::expand(TermId id) {
  Term term = terms[id];
  if (term.type.bits != 32 && term.type.bits != 64)
    return std::nullopt;
  Polynomial sum;
  switch (term.op) {
  case Op::None:
  case Op::Constant:
    sum.add(Monomial(), term.value);
    return sum;
  case Op::Add:
    sum = of(term.a);
    sum.add(of(term.b));
    return sum;
  case Op::Multiply:
    return of(term.a).times(of(term.b));
  case Op::Extend:
    return of(term.a);
  case Op::Truncate:
    // Narrowing anything but an index, such as a word with two halves, is meant to lose bits.
    if (llvm::is_contained({Op::Add, Op::Multiply}, terms[term.a].op))
      return of(term.a);
    return std::nullopt;
  default:
    return std::nullopt;
  }
}

} // namespace fencelint::inline ir
