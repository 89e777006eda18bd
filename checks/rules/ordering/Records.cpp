#include "checks/rules/ordering/Records.h"

#include <numeric>

namespace fencelint::ordering {
namespace {

using analysis::AnalysisContext;

/// What tells a record from the others, whichever array holds its fields and however large it is.
struct Key {
  std::vector<TermId> objects;
  Polynomial index;

  bool operator==(const Key &) const = default;
};

/// Drops the loops that stay within a record: by steps below its size, or within one from run time.
void dropSweeps(AnalysisContext &context, Polynomial &offset) {
  auto isSweep = [&](const Monomial &monomial) {
    return monomial.size() == 1 && context.graph.terms[monomial[0]].op == Op::Iteration;
  };
  Polynomial whole = offset;
  std::erase_if(offset, [&](const auto &sweep) {
    return isSweep(sweep.first) && llvm::all_of(whole, [&](const auto &other) {
             return isSweep(other.first) || std::abs(other.second) > std::abs(sweep.second) ||
                    llvm::any_of(other.first,
                                 [&](TermId atom) { return context.values.traits(atom) == 0; });
           });
  });
}

/// An offset in records.
Polynomial indexOf(AnalysisContext &context, Polynomial offset) {
  auto varies = [&](TermId term) { return context.values.traits(term) != 0; };
  std::erase_if(offset, [&](const auto &summand) { return llvm::none_of(summand.first, varies); });
  dropSweeps(context, offset);
  int64_t size = 0;
  for (int64_t coefficient : llvm::make_second_range(offset))
    size = std::gcd(size, coefficient);
  auto isOfSize = [&](TermId atom) {
    return !varies(atom) && llvm::all_of(offset, [&](const auto &summand) {
      return llvm::is_contained(summand.first, atom);
    });
  };
  Polynomial index;
  for (const auto &[monomial, coefficient] : offset) {
    Monomial rest = monomial;
    llvm::erase_if(rest, isOfSize);
    index.add(rest, coefficient / size);
  }
  return index;
}

Key keyOf(AnalysisContext &context, TermId address) {
  const analysis::Location &location = context.locations.of(address);
  Key key{.index = indexOf(context, location.offset)};
  for (const analysis::Place &place : location.places)
    if (context.values.has(place.root, analysis::Divergent))
      key.objects.push_back(place.root);
  return key;
}

/// 0 if an index is computed.
TermId onlyAtomOf(const Key &key) {
  return key.objects.empty() && key.index.size() == 1 && key.index.begin()->first.size() == 1
             ? key.index.begin()->first.front()
             : 0;
}

/// An address that goes by a loop's variable is in its first record, and then in each next one.
bool mayHaveKey(AnalysisContext &context, TermId address, const Key &wanted) {
  const Terms &terms = context.graph.terms;
  Key key = keyOf(context, address);
  while (terms[address].op == Op::Member)
    address = terms[address].a;
  Term pointer = terms[address];
  Term index = terms[onlyAtomOf(key)];
  auto isIndex = [&](TermId value) {
    return wanted == Key{.index = indexOf(context, context.forms.polynomialOf(value))};
  };
  return key == wanted || (index.op == Op::LoopValue && (isIndex(index.a) || isIndex(index.b))) ||
         (pointer.op == Op::LoopValue &&
          (keyOf(context, pointer.a) == wanted || keyOf(context, pointer.b) == wanted));
}

} // namespace

bool isInRecordOf(AnalysisContext &context, EventId access, EventId signal) {
  Key own = keyOf(context, context[access].address);
  TermId word = context[signal].address;
  auto leadsToWord = [&](EventId id) {
    return context.budget.spend() && mayHaveKey(context, context[id].address, own);
  };
  TermId index = onlyAtomOf(own);
  bool isLoaded = llvm::is_contained({Op::Read, Op::Loaded}, context.graph.terms[index].op);
  return leadsToWord(signal) || llvm::any_of(context.values.sources(word), leadsToWord) ||
         (isLoaded && context.forms.mentions(word, index));
}

} // namespace fencelint::ordering
