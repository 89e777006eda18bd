// What the launches in a unit tell of its kernels' buffers: who else has each of them.

#pragma once

#include "checks/analysis/Flow.h"
#include "checks/analysis/Locations.h"
#include "checks/analysis/Shapes.h"

namespace fencelint::analysis {

class Buffers {
public:
  /// An access by the host, while a kernel runs, to what one of the kernel's roots points into.
  struct HostAccess {
    EventId event;
    TermId pointer; ///< What the launch passed for the root.
  };

  Buffers(EventGraph &graph, Flow &flow, Locations &locations, const Shapes &shapes);

  /// Numbers for what launches pass for a root. Roots that have one in common are the same memory.
  llvm::ArrayRef<unsigned> of(TermId root) const;
  /// Whether launches pass pointers into one allocation for two roots, at whatever offsets.
  bool shareAllocation(TermId a, TermId b) const;
  /// Whether they may, for all that is known of where the host got those pointers.
  bool mayShareAllocation(TermId a, TermId b) const;
  /// Whether the launches in sight pass only what the runtime has allocated in sight.
  bool isAllocatedInSight(TermId root) const;
  /// Whether a launch passes a pointer into the middle of an allocation.
  bool isPassedAtOffset(TermId root) const { return atOffsets.contains(root); }
  llvm::ArrayRef<HostAccess> hostAccessesTo(TermId root) const;
  /// Whether a kernel on another GPU has it too.
  bool isAcrossDevices(TermId root) const {
    return acrossDevices.contains(root) || isImported(root);
  }
  /// Whether another process owns it.
  bool isImported(TermId root) const;
  /// The parameters for which launches on two GPUs pass different values.
  const std::set<TermId> &parametersThatDifferByDevice() const { return differByDevice; }

private:
  /// What a launch passes for one of a kernel's buffers.
  struct Binding {
    TermId root;
    TermId pointer;
  };

  TermId bind(TermId root, const Launch &launch, const Entry &kernel);
  std::vector<Binding> bindings(const Launch &launch);
  void add(TermId root, unsigned buffer);

  void noteOrigins(TermId root, const Location &passed, unsigned host);
  void addLaunchesElsewhere();
  void mirrorImports();
  void followHost(const Launch &launch, TermId device);
  void matchAcrossDevices(const Launch &first, const Launch &second);

  EventGraph &graph;
  Flow &flow;
  Locations &locations;
  const Shapes &shapes;
  unsigned count = 0;
  std::map<unsigned, std::set<TermId>> roots; ///< By entry point.
  std::map<TermId, std::vector<unsigned>> buffers;
  std::map<TermId, std::set<TermId>> allocations; ///< The host's roots, by the kernel's.
  std::map<TermId, unsigned> hosts; ///< The entry point that passes each of the host's roots.
  std::map<TermId, std::vector<HostAccess>> hostAccesses;
  std::set<TermId> atOffsets;
  std::set<TermId> acrossDevices;
  std::set<TermId> imported; ///< The roots for which a launch passes a peer's memory.
  std::set<TermId> differByDevice;
};

} // namespace fencelint::analysis
