// Whether two accesses can meet, in one kernel, two kernels, two GPUs or the host.

#pragma once

#include "checks/analysis/Flow.h"
#include "checks/analysis/Locations.h"

#include <set>

namespace fencelint::analysis {

/// Who can touch the same memory at the same time, going by addresses and by the launches.
class Sharing {
public:
  Sharing(EventGraph &graph, Flow &flow, Values &values, Locations &locations);

  bool mayAlias(EventId a, EventId b);
  /// Whether an access may be to a signal's word, and not to data in the same workspace.
  bool mayBeWordOf(EventId access, EventId signal);
  /// The accesses that may alias one; if they are very many, those nearest to `pivot`.
  llvm::ArrayRef<EventId> aliasesNear(EventId access, EventId pivot);
  llvm::ArrayRef<EventId> aliasesOf(EventId access) { return aliasesNear(access, access); }

  /// Whether the host works on an access's word while its kernel runs.
  bool isSharedWithHost(EventId access);
  /// Whether a kernel on another GPU has the buffer of an access.
  bool mayBeAcrossDevices(EventId access);
  /// Whether a kernel on another GPU can reach the very word of one access through the other.
  bool isSharedAcrossDevices(EventId a, EventId b);

  /// Whether an entry point runs as several blocks; nothing if there is no telling.
  std::optional<bool> hasManyBlocks(unsigned entry) const;
  /// Whether an entry point's block may be no more than a warp.
  bool mayBeOneWarp(unsigned entry) const;
  /// Whether every block has its own slice of a location.
  bool isPrivateToBlock(const Event &access);

private:
  /// What a launch passes for one of a kernel's buffers.
  struct Binding {
    TermId root;
    TermId pointer;
  };

  struct Usage {
    unsigned blockTraits = 0;
    bool readsGridSize = false;
    bool hasBlockBarrier = false;
    std::set<TermId> roots;
    std::vector<const Launch *> launches;
  };

  void readUsage(const Entry &entry, Usage &usage);
  TermId bind(TermId root, const Launch &launch);
  std::vector<Binding> bindings(const Launch &launch);
  void matchBuffers(const Launch &first, const Launch &second, bool onOtherDevice);
  void followHost(const Launch &launch);
  bool rootsMatch(TermId a, TermId b, const Event &first, const Event &second) const;
  bool mayAliasAtSomeIndex(EventId a, EventId b);
  bool placesAlias(const Event &first, const Event &second);

  EventGraph &graph;
  Flow &flow;
  Values &values;
  Locations &locations;
  std::vector<Usage> usages;
  std::map<const clang::FunctionDecl *, unsigned> entryOf;
  std::set<std::pair<TermId, TermId>> sameBuffer;
  std::set<std::pair<TermId, EventId>> touchedByHost;
  std::set<TermId> acrossDevices;
  std::set<TermId> differsByDevice;                    ///< Parameters.
  std::vector<std::optional<int64_t>> constantIndices; ///< By event.
  /// By entry point and places; then by constant index, or for any.
  std::map<std::pair<unsigned, std::vector<Place>>,
           std::map<std::optional<int64_t>, std::vector<EventId>>>
      aliases;
};

} // namespace fencelint::analysis
