#include "checks/proof/Sketch.h"

namespace fencelint {
namespace {

using Kind = Event::Kind;

class Unfolder {
public:
  Unfolder(Model &model, EventId signal, const Amendment &amendment)
      : model(model), signal(model[signal]), amendment(amendment) {}

  Versions unfold(llvm::ArrayRef<EventId> path) {
    for (auto [index, id] : llvm::enumerate(path)) {
      if (index > 0)
        addBetween(path[index - 1], id);
      auto found = amendment.replaced.find(id);
      const Event &amended = found == amendment.replaced.end() ? model[id] : found->second;
      if (index == 0 || index + 1 == path.size() || matters(model[id]) || matters(amended)) {
        versions.original.actions.push_back({model[id], id});
        versions.amended.actions.push_back({amended, id});
      }
    }
    return std::move(versions);
  }

private:
  bool matters(const Event &event) {
    return event.kind == Kind::Barrier || event.acquires || event.releases ||
           (event.kind == Kind::Access && isSameWord(model, event, signal));
  }

  void addBetween(EventId from, EventId to) {
    addBeside(from, amendment.insertedAfter);
    // A path leaves the inner statement first, and enters the outer one first.
    addAtBorder(amendment.onLeaving, from, to, std::less<>());
    addAtBorder(amendment.onEntering, to, from, std::greater<>());
    addBeside(to, amendment.insertedBefore);
  }

  void addBeside(EventId anchor, const std::multimap<EventId, Event> &inserted) {
    for (Event event : llvm::make_second_range(llvm::make_range(inserted.equal_range(anchor)))) {
      event.guard = model[anchor].guard;
      add(event);
    }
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

  Model &model;
  const Event &signal;
  const Amendment &amendment;
  Versions versions;
};

} // namespace

bool isSameWord(Model &model, const Event &a, const Event &b) {
  if (a.address == b.address)
    return true;
  const Location &first = model.locations.of(a);
  const Location &second = model.locations.of(b);
  return first.places.size() == 1 && first.places == second.places && first.index == second.index;
}

Versions unfold(Model &model, llvm::ArrayRef<EventId> path, EventId signal,
                const Amendment &amendment) {
  return Unfolder(model, signal, amendment).unfold(path);
}

} // namespace fencelint
