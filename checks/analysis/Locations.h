// Splits an address into the buffer that it points into and an index.

#pragma once

#include "checks/analysis/Values.h"

namespace fencelint::analysis {

/// A buffer or a variable, and the fields that lead into it, whatever the indices.
struct Place {
  TermId root;
  std::vector<int64_t> fields;

  auto operator<=>(const Place &) const = default;
};

/// A sum of terms with their factors. Term 0 holds the constant.
using Index = std::map<TermId, int64_t>;

struct Location {
  enum class Space { Global, Shared, Constant, Unknown };

  std::vector<Place> places; ///< Sorted; the address is in one of them.
  Index index;
  Space space = Space::Unknown;

  bool hasConstantIndex() const { return index.size() == index.count(0); }
};

/// Resolves addresses to abstract locations.
class Locations {
public:
  Locations(EventGraph &graph, Values &values) : graph(graph), terms(graph.terms), values(values) {}

  const Location &of(TermId address);
  const Location &of(const Event &access) { return of(access.address); }
  const Index &indexOf(TermId integer);

  /// Which of `ByThreadIndex` and the `ByBlock` traits an index gives a slot of its own to.
  unsigned owners(const Index &index);
  /// The part of an index that picks a block's slice.
  Index blockPart(const Index &index);

private:
  Location resolve(TermId address);
  Location either(TermId address, llvm::ArrayRef<TermId> choices);
  Location resolveLoaded(TermId pointer);
  Location resolveElement(TermId element);
  Location::Space spaceOf(TermId root) const;
  Index linearise(TermId integer);
  Index product(TermId sum, TermId factor);
  TermId stepOf(TermId loopValue) const;
  unsigned ownersOf(TermId atom);

  EventGraph &graph;
  Terms &terms;
  Values &values;
  std::map<TermId, Location> locations;
  std::map<TermId, Index> indices;
  unsigned depth = 0;
};

} // namespace fencelint::analysis
