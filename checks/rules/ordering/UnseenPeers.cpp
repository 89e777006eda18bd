// Finds whether the host or another GPU may use a word out of sight, which device scope would miss.

#include "checks/rules/ordering/HostAccesses.h"
#include "checks/rules/ordering/Repairs.h"

#include "llvm/ADT/Sequence.h"

namespace fencelint::ordering {
namespace {

/// Whether a hand-off is between two kernels, and code out of sight may pick a GPU for one of them.
bool mayChangeDevice(analysis::AnalysisContext &context, const Fault &fault) {
  if (!fault.partner || context[*fault.partner].entry == context[fault.event].entry)
    return false;
  return llvm::any_of(
      context.shapes.launchesOf(context[fault.event].entry), [&](const Launch *own) {
        return llvm::any_of(context.shapes.launchesOf(context[*fault.partner].entry),
                            [&](const Launch *peer) {
                              auto [first, last] = std::minmax(own->event, peer->event);
                              return context[first].entry == context[last].entry &&
                                     llvm::any_of(llvm::seq(first, last), [&](EventId id) {
                                       return context[id].kind == Event::Kind::Unknown;
                                     });
                            });
      });
}

/// Whether the host calls code out of sight while a kernel may still run.
bool mayRunBesideUnseenCall(analysis::AnalysisContext &context, unsigned kernel) {
  bool isFound = false;
  for (const Launch *launch : context.shapes.launchesOf(kernel))
    context.flow.search({launch->event}, analysis::Direction::Forward,
                        [&](const analysis::Step &step) {
                          isFound |= context[step.event].kind == Event::Kind::Unknown;
                          return !isFound && context[step.event].kind != Event::Kind::HostWait;
                        });
  return isFound;
}

/// A launcher that selects no device runs on whichever its caller has selected, and a host function
/// that launches nothing in sight leaves no events.
bool selectsOneDevice(const EventGraph &graph) {
  std::set<std::optional<int64_t>> devices;
  std::set<unsigned> selecting;
  for (const Event &event : graph.events)
    if (event.kind == Event::Kind::SetDevice) {
      devices.insert(graph.terms.constantOf(event.value));
      selecting.insert(event.entry);
    } else if (event.kind == Event::Kind::Launch && !selecting.contains(event.entry)) {
      return false;
    }
  return devices.size() == 1 && !devices.contains(std::nullopt);
}

/// Each GPU has its own shared memory, and its own copy of a device variable.
bool isOfOneGpu(analysis::AnalysisContext &context, EventId word) {
  const analysis::Location &location = context.locations.of(context[word]);
  return location.isShared() || llvm::all_of(location.places, [&](const analysis::Place &place) {
           Term root = context.graph.terms[place.root];
           return root.op == Op::Variable &&
                  context.graph.symbols[root.value].kind == Symbol::Kind::Global;
         });
}

/// Whether launchers pick among GPUs, and pass a word in memory of a kind that is not known.
bool mayPassToSeveralGpus(analysis::AnalysisContext &context, EventId word) {
  return llvm::is_contained(llvm::map_range(context.graph.events, std::mem_fn(&Event::kind)),
                            Event::Kind::SetDevice) &&
         !selectsOneDevice(context.graph) &&
         llvm::any_of(context.locations.of(context[word]).places,
                      [&](const analysis::Place &place) {
                        return !context.buffers.isAllocatedInSight(place.root);
                      });
}

} // namespace

bool Repairs::mayHaveUnseenHost(const Fault &fault) {
  if (!hasUnseenHost)
    hasUnseenHost = unseenCode.mayShareMemory() &&
                    (unseenCode.mayStartThreads() || hasUntracedHostAccess(unit, context));
  return *hasUnseenHost || (!isOfOneGpu(context, fault.event) &&
                            mayRunBesideUnseenCall(context, context[fault.event].entry) &&
                            unseenCode.mayMapHostMemory());
}

/// The ways by which a pointer can come to two GPUs are too many to follow them all.
bool Repairs::mayHaveUnseenGpu(const Fault &fault) {
  if (!sharesAmongGpus)
    sharesAmongGpus =
        unseenCode.mayMapPeerMemory() ||
        (unseenCode.mayMapHostMemory() && unseenCode.maySelectDevice() && !selectsOneDevice(graph));
  return (!isOfOneGpu(context, fault.event) &&
          (*sharesAmongGpus ||
           (unseenCode.maySelectDevice() && mayPassToSeveralGpus(context, fault.event)))) ||
         (unseenCode.mayShareMemory() && mayChangeDevice(context, fault));
}

} // namespace fencelint::ordering
