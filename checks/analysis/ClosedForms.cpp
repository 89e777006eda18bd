#include "checks/analysis/ClosedForms.h"

#include "checks/core/Limits.h"

#include "llvm/Support/SaveAndRestore.h"

namespace fencelint::analysis {

ClosedForms::ClosedForms(EventGraph &graph, Values &values)
    : graph(graph), terms(graph.terms), values(values), polynomials(terms) {
  for (const Event &event : graph.events)
    if (event.writes || event.kind == Event::Kind::AsyncIssue)
      for (TermId base : basesOf(event.address))
        written.emplace(event.entry, base);
}

llvm::SmallVector<TermId, 2> ClosedForms::basesOf(TermId address) const {
  llvm::SmallVector<TermId, 2> bases;
  walk(terms, address, [&](TermId part, TermStack &more) {
    Term term = terms[part];
    if (term.op == Op::Member || term.op == Op::Offset)
      more.push_back(term.a);
    else if (term.op == Op::Select)
      llvm::append_values(more, term.b, term.c);
    else if (term.op != Op::LoopValue)
      bases.push_back(part);
    return term.op == Op::LoopValue;
  });
  return bases;
}

// While a term is being closed it stands for itself, which is what a cycle through it finds.
TermId ClosedForms::of(TermId term) {
  if (!values.has(term, ByMemory | ByIteration) || depth > limits::termDepth)
    return term;
  if (auto [entry, isNew] = known.try_emplace(term, term); !isNew)
    return entry->second;
  llvm::SaveAndRestore deeper(depth, depth + 1);
  TermId closed = close(term);
  return known[term] = closed;
}

TermId ClosedForms::close(TermId id) {
  Term term = terms[id];
  switch (term.op) {
  case Op::Read:
    return closeRead(id);
  case Op::LoopValue:
    if (!stepOf(id))
      return id;
    return terms.apply(terms[term.b].op, of(term.a), distanceOf(id), terms[term.b].type);
  case Op::Select:
    return terms.select(of(term.a), of(term.b), of(term.c));
  case Op::Member:
  case Op::Offset:
  case Op::Field:
  case Op::Element:
  case Op::Spread:
  case Op::Other: {
    TermId a = of(term.a);
    return terms.make(term.op, term.value, a, of(term.b));
  }
  default:
    if (!isComputed(term.op))
      return id;
    TermId a = of(term.a);
    return terms.apply(term.op, a, of(term.b), term.type);
  }
}

TermId ClosedForms::closeRead(TermId id) {
  const Event *read = accessOf(graph, id);
  if (llvm::ArrayRef<EventId> writes = values.sharedWrites(id);
      writes.size() == 1 && !values.has(id, Divergent)) {
    TermId value = of(graph.events[writes[0]].value);
    return values.has(value, Divergent | ByIteration | ByMemory)
               ? terms.make(Op::Spread, BlockAgrees, value)
               : value;
  }
  auto isUnwritten = [&](TermId base) {
    Term term = terms[base];
    return !values.has(base, ByMemory | ByIteration) && !written.contains({read->entry, base}) &&
           !(term.op == Op::Variable && graph.symbols[term.value].kind == Symbol::Kind::Shared);
  };
  return read && !read->isStrong() && llvm::all_of(basesOf(read->address), isUnwritten)
             ? terms.make(Op::Loaded, 0, of(read->address))
             : id;
}

TermId ClosedForms::stepOf(TermId loopValue) {
  TermId next = terms[loopValue].b;
  if (terms[next].op == Op::Offset)
    return terms[next].a == loopValue ? terms[next].b : 0;
  if (terms[next].op != Op::Add)
    return 0;
  Polynomial step = polynomials.of(next);
  step.add({loopValue}, -1);
  return llvm::is_contained(step.atoms(), loopValue) || llvm::is_contained(step.atoms(), next)
             ? 0
             : step.toTerm(terms);
}

TermId ClosedForms::distanceOf(TermId loopValue) {
  TermId step = stepOf(loopValue);
  int loop = static_cast<int>(terms[loopValue].value);
  if (variesIn(graph, step, loop))
    return terms.make(Op::Distance, 0, loopValue);
  return terms.apply(Op::Multiply, terms.make(Op::Iteration, loop), of(step));
}

bool ClosedForms::mentions(TermId term, TermId atom) {
  bool found = false;
  walk(terms, {term, of(term)}, [&](TermId part, TermStack &more) {
    if (const Event *access = accessOf(graph, part))
      more.push_back(of(access->address));
    found |= part == atom;
    return !found;
  });
  return found;
}

} // namespace fencelint::analysis
