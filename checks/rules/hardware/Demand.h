// The check unsupported-target: which architectures lack what, and its warning.

#pragma once

#include "checks/edit/Site.h"

namespace fencelint::hardware {

/// What a call asks of the GPU, where not every GPU has it.
enum class Capability : unsigned {
  // No GPU has these.
  LocalMemory,
  ConstantMemory,
  VectorAddInShared,

  Cluster,
  Wide, ///< All 128 bits at once.
  SystemUpdate,
  SystemUpdateOnWindows,
  BlockSuffix,
  // Overloads of the legacy functions, which projects often supply for older GPUs.
  DoubleAdd,
  HalfAdd,
  NarrowSwap,
  VectorAdd,
};

inline bool isOnNoGpu(Capability need) { return need <= Capability::VectorAddInShared; }

/// One need of one call in device code.
struct Demand {
  Capability need = Capability::LocalMemory;
  Position at;
  std::string name;             ///< Of the function that is called.
  std::optional<Position> site; ///< Of a legacy name.
  std::vector<Note> evidence;
};

/// Architectures go by their number: 90 for sm_90a.
bool lacks(unsigned architecture, Capability need);

/// Whether nvcc accepts the legacy call all the same, so that a rewrite would break the build.
bool compilesThoughLacking(unsigned architecture, Capability need);

/// The warning for a demand that the architecture lacks.
Finding describe(const Demand &demand, unsigned architecture);

/// Keeps a legacy call as it is, because the library would not compile what the target lacks.
void refuseRewrite(const Demand &unmet, edit::Sites &sites);

/// Drops a fault's repair if it widens a call to a scope that one of the architectures lacks.
void withholdRepair(Finding &fault, llvm::ArrayRef<unsigned> architectures);

} // namespace fencelint::hardware
