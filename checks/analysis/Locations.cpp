#include "checks/analysis/Locations.h"

#include "checks/core/Limits.h"

#include "llvm/Support/SaveAndRestore.h"

namespace fencelint::analysis {

namespace {

/// For a number that is rounded down, as by `p & -16`, `p / n * n` or `p >> 4 << 4`: the number,
/// and what is taken off.
std::optional<std::pair<TermId, TermId>> asRoundedDown(Terms &terms, TermId id) {
  Term term = terms[id];
  for (auto [value, step] : {std::pair(term.a, term.b), std::pair(term.b, term.a)}) {
    Term inner = terms[value];
    int64_t constant = terms.constantOf(step).value_or(0);
    if (term.op == Op::BitAnd && constant < 0)
      return {{value, terms.apply(Op::BitAnd, value, terms.constant(~constant))}};
    if (term.op == Op::Multiply && inner.op == Op::Divide && inner.b == step)
      return {{inner.a, terms.apply(Op::Remainder, inner.a, step, inner.type)}};
    // A shift to the left is kept as a product.
    if (term.op == Op::Multiply && inner.op == Op::ShiftRight && llvm::isPowerOf2_64(constant) &&
        terms.constantOf(inner.b) == llvm::Log2_64(constant))
      return {{inner.a, terms.apply(Op::BitAnd, inner.a, terms.constant(constant - 1))}};
  }
  return std::nullopt;
}

/// An index on a number's address, as in `(&v.x)[i]`, leads to the fields beside it. Gives what the
/// index then counts from.
TermId leaveScalar(const EventGraph &graph, TermId start, Polynomial &offset,
                   std::vector<int64_t> &fields) {
  Term member = graph.terms[start];
  if (member.op != Op::Member || !graph.fields[member.value].isScalar)
    return start;
  offset.add(Monomial(), graph.fields[member.value].offset);
  fields.clear();
  return member.a;
}

} // namespace

const Location &Locations::of(TermId address) {
  auto [entry, isNew] = addresses.try_emplace(address);
  if (isNew)
    entry->second = locate(derive({address}));
  return entry->second;
}

bool Locations::holdsAddress(TermId number) {
  bool holds = false;
  walk(terms, number, [&](TermId part, TermStack &more) {
    Term term = terms[part];
    holds |= graph.pointers.contains(part) || term.op == Op::Variable || term.op == Op::Offset ||
             term.op == Op::Member;
    if (term.op == Op::Select)
      llvm::append_values(more, term.b, term.c);
    if (auto rounded = term.op == Op::BitAnd ? std::nullopt : asRoundedDown(terms, part))
      more.push_back(rounded->first);
    return !holds && llvm::is_contained({Op::Add, Op::BitAnd, Op::BitOr, Op::BitXor, Op::Extend,
                                         Op::Truncate, Op::LoopValue},
                                        term.op);
  });
  return holds;
}

Locations::Derivation Locations::derive(Derivation address) {
  for (;;) {
    Term term = terms[address.base];
    TermId inner = term.a;
    if (term.op == Op::Member) {
      const Field &field = graph.fields[term.value];
      address.offset.add(Monomial(), field.offset);
      if (field.isInUnion)
        address.fields.clear();
      else if (!field.isBase)
        address.fields.insert(address.fields.begin(), field.firstOfRun.value_or(term.value));
    } else if (term.op == Op::Offset) {
      address.offset.add(forms.polynomialOf(term.b));
      inner = leaveScalar(graph, inner, address.offset, address.fields);
    } else if (term.op == Op::LoopValue && forms.stepOf(address.base)) {
      address.offset.add(forms.polynomialOf(forms.distanceOf(address.base)));
    } else if (auto rounded = asRoundedDown(terms, address.base);
               rounded && holdsAddress(rounded->first)) {
      inner = rounded->first;
      address.offset.add(forms.polynomialOf(rounded->second), -1);
    } else if (isArithmetic(term.op) && holdsAddress(address.base) &&
               (holdsAddress(term.a) || holdsAddress(term.b))) {
      inner = holdsAddress(term.a) ? term.a : term.b;
      // Swizzling moves it by an amount that is not worked out.
      if (term.op == Op::Add)
        address.offset.add(forms.polynomialOf(inner == term.a ? term.b : term.a));
      else if (term.b)
        address.offset.add({forms.of(address.base)}, 1);
    } else {
      return address;
    }
    address.base = inner;
  }
}

Location Locations::locate(const Derivation &address) {
  Location location = ofBase(address.base);
  location.offset.add(address.offset);
  for (Place &place : location.places)
    llvm::append_range(place.fields, address.fields);
  llvm::sort(location.places);
  return location;
}

const Location &Locations::ofBase(TermId base) {
  auto [entry, isNew] = bases.try_emplace(base);
  Location &location = entry->second;
  Term term = terms[base];
  if (!isNew || term.op == Op::None || term.op == Op::Constant)
    return location;
  llvm::SaveAndRestore deeper(depth, depth + 1);
  if (depth > limits::termDepth)
    return location = {{{terms.make(Op::Loaded, 0, base)}}};
  // A cycle through a pointer, as in a walk along a list, finds where it started.
  if (term.op == Op::LoopValue)
    location = locate(derive({term.a}));
  if (!choicesOf(base).empty())
    return location = ofChoice(base);
  if (term.op == Op::Read)
    return location = ofLoaded(base);
  if (term.op == Op::Element)
    return location = {
               {{terms.make(Op::Element, 0, term.a)}}, {{{forms.of(base)}, 1}}, spaceOf(base)};
  return location = term.op == Op::Other || isArithmetic(term.op)
                        ? ofComputed(base)
                        : Location{{{base}}, {}, spaceOf(base)};
}

/// An address that is worked out in a way that is not followed may lie anywhere in the buffers of
/// the pointers that went into it, or in another.
Location Locations::ofComputed(TermId address) {
  llvm::SmallVector<TermId> pointers;
  walk(terms, address, [&](TermId part, TermStack &) {
    bool isComputation = terms[part].op == Op::Other || isArithmetic(terms[part].op);
    if (!isComputation && holdsAddress(part))
      pointers.push_back(part);
    return isComputation;
  });
  Location location{{{address}}};
  for (TermId pointer : pointers)
    for (Location from = locate(derive({pointer})); const Place &place : from.places)
      location.places.push_back({place.root});
  llvm::sort(location.places);
  location.places.erase(llvm::unique(location.places), location.places.end());
  location.isGuessed = location.places.size() > 1;
  if (location.isGuessed)
    location.offset.add({forms.of(address)}, 1);
  return location;
}

llvm::SmallVector<TermId> Locations::choicesOf(TermId base) const {
  Term term = terms[base];
  if (term.op == Op::Select)
    return {term.b, term.c};
  if (term.op == Op::Spread || term.op == Op::LoopValue)
    return {term.a, term.b};
  llvm::SmallVector<TermId> stored;
  for (EventId write : values.sharedWrites(base))
    stored.push_back(graph.events[write].value);
  if (term.op == Op::Element)
    for (TermId array = term.a; terms[array].op == Op::Update; array = terms[array].a)
      stored.push_back(terms[array].b);
  return stored;
}

Location Locations::ofChoice(TermId choice) {
  Location result;
  bool offsetsAgree = true;
  bool picksElement = false;
  std::map<TermId, Derivation> seen;
  for (std::vector<Derivation> work{{choice}}; !work.empty();) {
    Derivation next = derive(std::move(work.back()));
    work.pop_back();
    llvm::SmallVector<TermId> choices = choicesOf(next.base);
    if (choices.empty()) {
      Location one = locate(next);
      if (one.places.empty())
        continue;
      if (result.places.empty())
        result = {{}, one.offset, one.space};
      offsetsAgree &= one.offset == result.offset;
      result.space = one.space == result.space ? one.space : AddressSpace::Generic;
      result.isGuessed |= one.isGuessed;
      llvm::append_range(result.places, one.places);
      continue;
    }
    picksElement |= terms[next.base].op == Op::Element;
    if (auto [earlier, isNew] = seen.try_emplace(next.base, next); !isNew) {
      offsetsAgree &= earlier->second.offset == next.offset;
      if (earlier->second.fields.empty() || earlier->second.fields == next.fields)
        continue;
      // It is reached by way of different fields, so all of it may be meant.
      earlier->second.fields = next.fields = {};
    }
    for (TermId one : choices)
      work.push_back({one, next.fields, next.offset});
  }
  llvm::sort(result.places);
  result.places.erase(llvm::unique(result.places), result.places.end());
  if (!offsetsAgree)
    result.offset.clear();
  if (!offsetsAgree || picksElement)
    result.offset.add({forms.of(choice)}, 1);
  return result;
}

/// Whether each block stores something of its own in a shared variable.
bool Locations::isFilledByBlock(const Location &variable, unsigned entry) {
  auto [found, isNew] = filledByBlock.try_emplace(entry);
  EventRange events = graph.entries[entry].events;
  for (EventId id = events.first; isNew && id < events.last; ++id)
    if (const Event &event = graph.events[id]; event.writes && values.has(event.value, ByBlock))
      found->second.insert(derive({event.address}).base);
  return llvm::any_of(variable.places,
                      [&](const Place &place) { return found->second.contains(place.root); });
}

Location Locations::ofLoaded(TermId pointer) {
  const Event *read = accessOf(graph, pointer);
  if (!read)
    return {};
  Location holder = locate(derive({read->address}));
  Location location{.space = holder.space == AddressSpace::Global ? holder.space
                                                                  : AddressSpace::Generic};
  if (holder.places.size() > limits::pointerHolders)
    holder.places = {{pointer, holder.places.front().fields}};
  bool isElement = !holder.isFixed();
  for (const Place &place : holder.places) {
    TermId slot = place.root;
    int64_t offset = 0;
    for (int64_t field : place.fields) {
      slot = terms.make(Op::Member, field, slot);
      offset += graph.fields[field].offset;
    }
    isElement |= offset != holder.offset.constant();
    location.places.push_back({terms.make(Op::Loaded, 0, slot)});
  }
  // The pointers of one array share a root, and differ by their offset from it.
  if (holder.isShared() && !read->isStrong() && isFilledByBlock(holder, read->entry))
    location.offset.add({terms.make(Op::Loaded, 0, forms.of(read->address),
                                    terms.make(Op::BlockIndex, allDimensions))},
                        1);
  else if (read->isStrong() || isElement)
    location.offset.add(
        {read->isStrong() ? pointer : terms.make(Op::Loaded, 0, forms.of(read->address))}, 1);
  return location;
}

AddressSpace Locations::spaceOf(TermId root) const {
  while (terms[root].op == Op::Field || terms[root].op == Op::Element)
    root = terms[root].a;
  if (terms[root].op != Op::Variable && terms[root].op != Op::Parameter)
    return AddressSpace::Generic;
  switch (graph.symbols[terms[root].value].kind) {
  case Symbol::Kind::Shared:
    return AddressSpace::Shared;
  case Symbol::Kind::Constant:
    return AddressSpace::Constant;
  case Symbol::Kind::Parameter:
    return AddressSpace::Generic;
  default:
    return AddressSpace::Global;
  }
}

} // namespace fencelint::analysis
