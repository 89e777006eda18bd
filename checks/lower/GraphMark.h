// Takes back what lowering has added to a graph.

#pragma once

#include "checks/ir/EventGraph.h"

namespace fencelint::lower {

/// How far a graph had grown, apart from its terms.
class GraphMark {
public:
  explicit GraphMark(const EventGraph &graph)
      : events(graph.events.size()), loops(graph.loops.size()), statements(graph.statements.size()),
        calls(graph.calls.size()), comparisons(graph.comparisons.size()),
        launches(graph.launches.size()), constantBranches(graph.constantBranches.size()) {}

  void restore(EventGraph &graph) const {
    graph.events.resize(events);
    graph.loops.resize(loops);
    graph.statements.resize(statements);
    graph.calls.resize(calls);
    graph.comparisons.resize(comparisons);
    graph.launches.resize(launches);
    graph.constantBranches.resize(constantBranches);
  }

private:
  size_t events, loops, statements, calls, comparisons, launches, constantBranches;
};

} // namespace fencelint::lower
