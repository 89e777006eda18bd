// The analyses of one event graph, together.

#pragma once

#include "checks/analysis/Conditions.h"
#include "checks/analysis/Sharing.h"

namespace fencelint::analysis {

/// What every search knows about a graph. Its parts remember their answers, so a unit has one.
struct AnalysisContext {
  explicit AnalysisContext(EventGraph &graph)
      : graph(graph), flow(graph), values(graph), conditions(graph, values),
        locations(graph, values), sharing(graph, flow, values, locations) {}

  const Event &operator[](EventId event) const { return graph.events[event]; }
  bool isHosts(EventId event) const {
    return graph.entries[graph.events[event].entry].kind == Entry::Kind::Host;
  }

  EventGraph &graph;
  Flow flow;
  Values values;
  Conditions conditions;
  Locations locations;
  Sharing sharing;
};

} // namespace fencelint::analysis
