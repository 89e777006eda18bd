#include "test/analysis/Kernel.h"

namespace fencelint::test {

Kernel::Kernel() {
  graph.events.emplace_back();
  graph.entries.push_back({Entry::Kind::Kernel, nullptr, {0, 1}});
}

Int Kernel::parameter(const std::string &name) {
  graph.symbols.push_back({Symbol::Kind::KernelParameter, name});
  return {&graph.terms, graph.terms.make(Op::Parameter, std::ssize(graph.symbols) - 1)};
}

TermId Kernel::variable(Symbol::Kind kind) {
  graph.symbols.push_back({kind, "v"});
  return graph.terms.make(Op::Variable, std::ssize(graph.symbols) - 1);
}

EventId Kernel::add(Event event, std::optional<Int> condition) {
  EventId id = graph.entries[0].events.last++;
  if (event.predecessors.empty())
    event.predecessors = {id - 1};
  if (condition)
    event.guard = graph.terms.guarded(0, condition->id);
  graph.events.push_back(std::move(event));
  return id;
}

EventId Kernel::store(TermId array, Int index, unsigned size, std::optional<Int> condition) {
  Terms &terms = graph.terms;
  TermId bytes =
      terms.apply(Op::Multiply, terms.convert(index.id, {32}, {64}), terms.constant(size));
  return add({.kind = Event::Kind::Access,
              .writes = true,
              .size = size,
              .address = terms.apply(Op::Offset, array, bytes)},
             condition);
}

analysis::AnalysisContext &Kernel::analyse() { return context ? *context : context.emplace(graph); }

} // namespace fencelint::test
