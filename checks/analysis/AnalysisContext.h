// The analyses of one event graph, together.

#pragma once

#include "checks/analysis/Barriers.h"
#include "checks/analysis/Conflicts.h"

namespace fencelint::analysis {

/// What every search knows about a graph. Its parts remember their answers.
struct AnalysisContext {
  explicit AnalysisContext(EventGraph &graph, bool allowsOtherLaunches = false)
      : graph(graph), budget(graph.entries), flow(graph, budget), values(graph),
        conditions(graph, budget, values), forms(graph, values), locations(graph, values, forms),
        shapes(graph, allowsOtherLaunches), threads(graph, values, conditions, shapes),
        barriers(graph, budget, flow, values, threads, shapes),
        buffers(graph, flow, locations, shapes),
        sharing(graph, budget, values, locations, shapes, buffers),
        conflicts(graph, budget, values, forms, locations, shapes, sharing) {}

  const Event &operator[](EventId event) const { return graph.events[event]; }
  bool isHosts(EventId event) const {
    return graph.entries[graph.events[event].entry].kind == Entry::Kind::Host;
  }

  EventGraph &graph;
  Budget budget;
  Flow flow;
  Values values;
  Conditions conditions;
  ClosedForms forms;
  Locations locations;
  Shapes shapes;
  Threads threads;
  Barriers barriers;
  Buffers buffers;
  Sharing sharing;
  Conflicts conflicts;
};

} // namespace fencelint::analysis
