#include "checks/rules/ordering/FaultProofs.h"

#include <gtest/gtest.h>

namespace fencelint::test {
namespace {

using Kind = Event::Kind;

Event fence(bool acquires, bool releases, ThreadScope scope = ThreadScope::Device) {
  return {.kind = Kind::Fence, .acquires = acquires, .releases = releases, .scope = scope};
}

const Event acquire = fence(true, false);
const Event release = fence(false, true);
const Event seqCst{.kind = Kind::Fence,
                   .acquires = true,
                   .releases = true,
                   .isSequential = true,
                   .scope = ThreadScope::Device};
const Event barrier{.kind = Kind::Barrier, .scope = ThreadScope::Block};

/// Two kernels that pass `data` through `flag`, with some events between the two on each side.
class GraphEdits : public testing::Test {
protected:
  void given(const std::vector<Event> &inWriter, const std::vector<Event> &inReader) {
    graph.symbols = {{Symbol::Kind::Global, "data"}, {Symbol::Kind::Global, "flag"}};
    route.writer = addKernel(access(0, true), inWriter, access(1, true));
    route.reader = addKernel(access(1, false), inReader, access(0, false));
  }

  ordering::RepairVerdict addBeforeSignal(const Event &event) {
    constexpr ordering::FaultKind kind{missingReleaseCheck, ordering::FaultKind::Proof::HandOff};
    ordering::Diagnosis diagnosis{{{.kind = &kind,
                                    .event = route.writer.back(),
                                    .before = route.writer.front(),
                                    .after = route.reader.back(),
                                    .partner = route.reader.front(),
                                    .side = handoff::Side::Release,
                                    .unfenced = route.writer.front()}}};
    analysis::AnalysisContext context(graph);
    ordering::Search search(context);
    return ordering::FaultProofs(search, diagnosis)
        .judge(diagnosis.faults.front(),
               {.onEntering = {{{route.writer.back(), route.writer.back() + 1}, event}}});
  }

  EventGraph graph;
  struct {
    std::vector<EventId> writer, reader;
  } route;

private:
  Event access(int64_t symbol, bool writes) {
    return {.kind = Kind::Access,
            .reads = !writes,
            .writes = writes,
            .mode = symbol == 1 ? AccessMode::Atomic : AccessMode::Plain,
            .scope = ThreadScope::Device,
            .size = 4,
            .address = graph.terms.make(Op::Variable, symbol)};
  }

  std::vector<EventId> addKernel(const Event &first, std::vector<Event> events, const Event &last) {
    events.insert(events.begin(), {Event(), first});
    events.push_back(last);
    EventId start = graph.events.size();
    std::vector<EventId> path;
    for (Event &event : events) {
      event.entry = graph.entries.size();
      if (EventId id = graph.events.size(); id > start) {
        event.predecessors = {id - 1};
        path.push_back(id);
      }
      graph.events.push_back(event);
    }
    graph.entries.push_back({Entry::Kind::Kernel, nullptr, {start, path.back() + 1}});
    return path;
  }
};

TEST_F(GraphEdits, OnlyASufficientRepairIsProven) {
  given({}, {acquire});
  EXPECT_EQ(addBeforeSignal(release), ordering::RepairVerdict::Proven);
  EXPECT_EQ(addBeforeSignal(acquire), ordering::RepairVerdict::StillBad);
  EXPECT_EQ(addBeforeSignal(fence(false, true, ThreadScope::Block)),
            ordering::RepairVerdict::StillBad);
  EXPECT_EQ(addBeforeSignal(barrier), ordering::RepairVerdict::StillBad);
}

TEST_F(GraphEdits, TheOtherSidesFaultIsNotHeldAgainstARepair) {
  given({}, {});
  EXPECT_EQ(addBeforeSignal(release), ordering::RepairVerdict::Proven);
  EXPECT_EQ(addBeforeSignal(acquire), ordering::RepairVerdict::StillBad);
}

TEST_F(GraphEdits, ARepairOfNothingIsNotProven) {
  given({release}, {acquire});
  EXPECT_EQ(addBeforeSignal(seqCst), ordering::RepairVerdict::NeverBad);
}

TEST_F(GraphEdits, ALongHandOffIsTooLarge) {
  std::vector<Event> many;
  for (int pair = 0; pair < 50; ++pair)
    many.insert(many.end(), {acquire, release});
  given({}, many);
  EXPECT_EQ(addBeforeSignal(release), ordering::RepairVerdict::TooLarge);
}

} // namespace
} // namespace fencelint::test
