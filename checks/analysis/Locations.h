// Splits an address into the buffer that it points into and an offset in bytes.

#pragma once

#include "checks/analysis/ClosedForms.h"

namespace fencelint::analysis {

/// A buffer or a variable, and the fields that lead into it, whatever the indices.
struct Place {
  TermId root;
  std::vector<int64_t> fields; ///< They end at a union, whose members overlap.

  auto operator<=>(const Place &) const = default;
};

/// Whether one chain of fields leads to a part of what the other does.
inline bool overlap(llvm::ArrayRef<int64_t> a, llvm::ArrayRef<int64_t> b) {
  return a.take_front(b.size()) == b.take_front(a.size());
}

struct Location {
  std::vector<Place> places; ///< Sorted; the address is in one of them.
  Polynomial offset;         ///< From the root, and in closed form.
  AddressSpace space = AddressSpace::Generic;

  /// It is worked out from pointers in a way that is not followed, so its places are only possible.
  bool isGuessed = false;

  bool isFixed() const { return offset.isConstant(); }
  bool isShared() const { return space == AddressSpace::Shared; }
};

class Locations {
public:
  Locations(EventGraph &graph, Values &values, ClosedForms &forms)
      : graph(graph), terms(graph.terms), values(values), forms(forms) {}

  const Location &of(TermId address);
  const Location &of(const Event &access) { return of(access.address); }

private:
  /// An address as a pointer that is not computed from another, and the way from there.
  struct Derivation {
    TermId base;
    std::vector<int64_t> fields;
    Polynomial offset;
  };

  Derivation derive(Derivation address);
  bool holdsAddress(TermId number);
  Location locate(const Derivation &address);
  const Location &ofBase(TermId base);
  llvm::SmallVector<TermId> choicesOf(TermId base) const;
  Location ofChoice(TermId choice);
  Location ofComputed(TermId address);
  bool isFilledByBlock(const Location &variable, unsigned entry);
  Location ofLoaded(TermId pointer);
  AddressSpace spaceOf(TermId root) const;

  EventGraph &graph;
  Terms &terms;
  Values &values;
  ClosedForms &forms;
  std::map<TermId, Location> addresses;
  std::map<TermId, Location> bases;
  std::map<unsigned, std::set<TermId>> filledByBlock; ///< By entry point.
  unsigned depth = 0;
};

} // namespace fencelint::analysis
