// Lists the events along one path, without and with an edit to the graph.

#include "checks/handoff/HandOffSlice.h"

namespace fencelint::handoff {
namespace {

using Kind = Event::Kind;

class Unfolder {
public:
  Unfolder(analysis::AnalysisContext &context, EventId signal, const GraphEdit &graphEdit)
      : context(context), signal(context[signal]), graphEdit(graphEdit) {}

  Versions unfold(llvm::ArrayRef<EventId> path) {
    for (auto [index, id] : llvm::enumerate(path)) {
      if (index > 0)
        addBetween(path[index - 1], id);
      auto found = graphEdit.replaced.find(id);
      const Event &amended = found == graphEdit.replaced.end() ? context[id] : found->second;
      if (index == 0 || index + 1 == path.size() || matters(context[id]) || matters(amended)) {
        versions.original.actions.push_back({context[id], id});
        versions.amended.actions.push_back({amended, id});
      }
    }
    return std::move(versions);
  }

private:
  bool matters(const Event &event) {
    return event.kind == Kind::Barrier || event.acquires || event.releases ||
           (event.kind == Kind::Access && isSameWord(context, event, signal));
  }

  void addBetween(EventId from, EventId to) {

    // A path leaves the inner statement first, and enters the outer one first.
    addAtBorder(graphEdit.onLeaving, from, to, std::less<>());
    addAtBorder(graphEdit.onEntering, to, from, std::greater<>());
  }

  template <class BySize>
  void addAtBorder(llvm::ArrayRef<Insertion> insertions, EventId inside, EventId outside, BySize) {
    std::multimap<unsigned, const Event *, BySize> passed;
    for (const auto &[statement, event] : insertions)
      if (statement.contains(inside) && !statement.contains(outside))
        passed.emplace(statement.last - statement.first, &event);
    for (const Event *event : llvm::make_second_range(passed))
      add(*event);
  }

  void add(const Event &inserted) {
    versions.original.actions.emplace_back();
    versions.amended.actions.push_back({inserted});
  }

  analysis::AnalysisContext &context;
  const Event &signal;
  const GraphEdit &graphEdit;
  Versions versions;
};

} // namespace

bool isSameWord(analysis::AnalysisContext &context, const Event &a, const Event &b) {
  if (a.address == b.address)
    return true;
  const analysis::Location &first = context.locations.of(a);
  const analysis::Location &second = context.locations.of(b);
  return first.places.size() == 1 && first.places == second.places && first.offset == second.offset;
}

Versions unfold(analysis::AnalysisContext &context, llvm::ArrayRef<EventId> path, EventId signal,
                const GraphEdit &graphEdit) {
  return Unfolder(context, signal, graphEdit).unfold(path);
}

} // namespace fencelint::handoff
