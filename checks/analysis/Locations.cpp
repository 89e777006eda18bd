#include "checks/analysis/Locations.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/SaveAndRestore.h"

namespace fencelint::analysis {
namespace {

// Past these, a term stands for itself.
constexpr unsigned depthLimit = 200;
constexpr size_t mostSummands = 16;

void add(Index &sum, const Index &more, int64_t factor = 1) {
  for (auto [atom, count] : more) {
    int64_t &total = sum[atom];
    total = static_cast<int64_t>(static_cast<uint64_t>(total) +
                                 static_cast<uint64_t>(count) * static_cast<uint64_t>(factor));
    if (total == 0)
      sum.erase(atom);
  }
}

} // namespace

// While a term is being resolved it has an empty entry, which is what a cycle through it finds.
const Location &Locations::of(TermId address) {
  auto [entry, isNew] = locations.try_emplace(address);
  if (isNew) {
    llvm::SaveAndRestore deeper(depth, depth + 1);
    entry->second = depth > depthLimit ? Location{{{address}}} : resolve(address);
    if (entry->second.places.empty() && depth > 1) {
      static const Location nowhere;
      locations.erase(entry);
      return nowhere;
    }
  }
  return entry->second;
}

Location Locations::resolve(TermId address) {
  Term term = terms[address];
  switch (term.op) {
  case Op::None:
  case Op::Constant:
    return {};
  case Op::Member: {
    Location location = of(term.a);
    for (Place &place : location.places)
      place.fields.push_back(term.value);
    return location;
  }
  case Op::Offset: {
    Location location = of(term.a);
    add(location.index, indexOf(term.b));
    return location;
  }
  case Op::Select:
    return either(address, {term.b, term.c});
  case Op::Spread:
    return either(address, {term.a});
  case Op::LoopValue:
    if (TermId step = stepOf(address)) {
      Location location = of(term.a);
      add(location.index, {{terms.make(Op::Steps, 0, step), 1}});
      return location;
    }
    return either(address, {term.a, term.b});
  case Op::Read:
    return resolveLoaded(address);
  case Op::Element:
    return resolveElement(address);
  default:
    return {{{address}}, {}, spaceOf(address)};
  }
}

Location Locations::either(TermId address, llvm::ArrayRef<TermId> choices) {
  Location result;
  for (TermId choice : choices) {
    Location location = of(choice);
    if (location.places.empty())
      continue;
    if (result.places.empty()) {
      result = std::move(location);
      continue;
    }
    llvm::append_range(result.places, location.places);
    if (result.index != location.index)
      result.index = {{address, 1}};
    if (result.space != location.space)
      result.space = Location::Space::Unknown;
  }
  llvm::sort(result.places);
  result.places.erase(llvm::unique(result.places), result.places.end());
  if (result.places.size() > mostSummands)
    result.places.resize(mostSummands);
  return result;
}

Location Locations::resolveLoaded(TermId pointer) {
  llvm::SmallVector<TermId> stored;
  for (EventId write : values.sharedWrites(pointer))
    stored.push_back(graph.events[write].value);
  if (!stored.empty())
    return either(pointer, stored);

  const Event *read = values.accessOf(pointer);
  Location holder = read ? of(read->address) : Location();
  Location location{.space = holder.space == Location::Space::Global ? holder.space
                                                                     : Location::Space::Unknown};
  for (const Place &place : holder.places) {
    TermId slot = place.root;
    for (int64_t field : place.fields)
      slot = terms.make(Op::Member, field, slot);
    location.places.push_back({terms.make(Op::Loaded, 0, slot)});
  }
  if (read && (read->isStrong() || !holder.index.empty()))
    location.index = {{read->isStrong() ? pointer : read->address, 1}};
  return location;
}

Location Locations::resolveElement(TermId element) {
  TermId array = terms[element].a;
  llvm::SmallVector<TermId> stored;
  for (; terms[array].op == Op::Update; array = terms[array].a)
    stored.push_back(terms[array].b);
  Location location = stored.empty()
                          ? Location{{{terms.make(Op::Element, 0, array)}}, {}, spaceOf(array)}
                          : either(element, stored);
  add(location.index, {{element, 1}});
  return location;
}

Location::Space Locations::spaceOf(TermId root) const {
  while (terms[root].op == Op::Field || terms[root].op == Op::Element)
    root = terms[root].a;
  if (terms[root].op != Op::Variable && terms[root].op != Op::Parameter)
    return Location::Space::Unknown;
  switch (graph.symbols[terms[root].value].kind) {
  case Symbol::Kind::Shared:
    return Location::Space::Shared;
  case Symbol::Kind::Constant:
    return Location::Space::Constant;
  case Symbol::Kind::Parameter:
    return Location::Space::Unknown;
  default:
    return Location::Space::Global;
  }
}

/// What each iteration adds to a loop's variable, if that is all it does to it.
TermId Locations::stepOf(TermId loopValue) const {
  Term next = terms[terms[loopValue].b];
  if (next.op != Op::Add && next.op != Op::Offset)
    return 0;
  return next.a == loopValue ? next.b : next.b == loopValue ? next.a : 0;
}

const Index &Locations::indexOf(TermId integer) {
  auto [entry, isNew] = indices.try_emplace(integer, Index{{integer, 1}});
  if (isNew && depth <= depthLimit) {
    llvm::SaveAndRestore deeper(depth, depth + 1);
    if (Index sum = linearise(integer); sum.size() <= mostSummands)
      entry->second = std::move(sum);
  }
  return entry->second;
}

Index Locations::linearise(TermId integer) {
  Term term = terms[integer];
  Index sum;
  if (term.op == Op::Constant) {
    add(sum, {{0, term.value}});
  } else if (term.op == Op::Add) {
    sum = indexOf(term.a);
    add(sum, indexOf(term.b));
  } else if (term.op == Op::Multiply && values.traits(term.b) == 0) {
    sum = product(term.a, term.b);
  } else if (term.op == Op::Multiply && values.traits(term.a) == 0) {
    sum = product(term.b, term.a);
  } else if (term.op == Op::LoopValue && stepOf(integer)) {
    sum = indexOf(term.a);
    add(sum, {{terms.make(Op::Steps, 0, stepOf(integer)), 1}});
  } else if (llvm::ArrayRef<EventId> writes = values.sharedWrites(integer);
             writes.size() == 1 && !values.has(integer, Divergent)) {
    // Every read of a variable that the block sets once gives the same value.
    sum = {{terms.make(Op::Spread, 1, graph.events[writes[0]].value), 1}};
  } else {
    sum = {{integer, 1}};
  }
  return sum;
}

Index Locations::product(TermId sum, TermId factor) {
  Index result;
  if (std::optional<int64_t> constant = terms.constantOf(factor)) {
    add(result, indexOf(sum), *constant);
    return result;
  }
  for (auto [atom, count] : Index(indexOf(sum)))
    add(result, {{atom ? terms.apply(Op::Multiply, atom, factor) : factor, count}});
  return result;
}

unsigned Locations::ownersOf(TermId atom) {
  Term term = terms[atom];
  unsigned traits = values.traits(atom);
  switch (term.op) {
  case Op::ThreadIndex:
  case Op::Lane:
  case Op::BlockIndex:
    return traits & (ByThreadIndex | ByBlock);
  case Op::Multiply:
    return ownersOf(term.a) | ownersOf(term.b);
  case Op::Spread:
    return owners(indexOf(term.a)) & ByBlock;
  case Op::Select:
    return owners(indexOf(term.b)) | owners(indexOf(term.c));
  case Op::Divide: {
    // A global thread number over 32 is a warp's, and so within a block.
    unsigned whole = owners(indexOf(term.a));
    return (whole & ByThreadIndex) != 0 ? whole & ByBlock : 0;
  }
  case Op::Remainder:
    return (traits & ByBlock) == 0 ? traits & ByThreadIndex : 0;
  case Op::Steps:
    return 0;
  default:
    break;
  }
  // A ticket is unique, and so presumably is what a table holds for one block.
  const Event *read = values.accessOf(atom);
  if (read && (read->rmw == RmwKind::Add || read->rmw == RmwKind::Wrap))
    return ByThreadIndex | (of(*read).space == Location::Space::Shared ? 0U : ByBlock);
  return (traits & Divergent) == 0 ? traits & ByBlock : 0;
}

unsigned Locations::owners(const Index &index) {
  llvm::SaveAndRestore deeper(depth, depth + 1);
  unsigned all = 0;
  for (TermId atom : llvm::make_first_range(index))
    all |= atom && depth <= depthLimit / 16 ? ownersOf(atom) : 0;
  return all;
}

Index Locations::blockPart(const Index &index) {
  Index part = index;
  std::erase_if(part, [&](const auto &summand) {
    return !summand.first || (ownersOf(summand.first) & ByBlock) == 0;
  });
  return part;
}

} // namespace fencelint::analysis
