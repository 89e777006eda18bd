// The sizes of each entry point's blocks and grid, from its launches and its own code.

#pragma once

#include "checks/ir/EventGraph.h"

#include <map>

namespace fencelint::analysis {

/// One dimension of a block or of a grid.
struct Extent {
  int64_t most = 1;
  bool isExact = true;
  bool isLaunched = false; ///< Whether `most` comes from launches, and not from the hardware.
};

/// A dimension that no launch spells out and that the code never looks at counts as 1. If the code
/// looks at none, x may be any size. If it has rows and `__syncwarp`, and never works out a lane, a
/// row of unknown length is at most a warp.
struct Shape {
  std::array<Extent, 3> block;
  std::array<Extent, 3> grid;
  bool isRowGuessed = false;

  /// For a `ThreadIndex`, `BlockIndex`, `BlockSize` or `GridSize`.
  Extent extentOf(const Term &index) const;
  /// Whether two threads' indices put them in one warp in every launch, or in none.
  bool hasFixedWarps() const {
    const auto &[x, y, z] = block;
    return (x.isExact || y.most * z.most == 1) && (y.isExact || z.most == 1);
  }
};

inline bool isLaunchRegister(Op op) { return op >= Op::ThreadIndex && op <= Op::GridSize; }

class Shapes {
public:
  /// With `allowsOtherLaunches`, any dimension that the code looks at may be of any size.
  Shapes(const EventGraph &graph, bool allowsOtherLaunches);

  const Shape &of(unsigned entry) const { return usages[entry].shape; }
  llvm::ArrayRef<const Launch *> launchesOf(unsigned entry) const { return usages[entry].launches; }
  bool isLaunched(unsigned entry) const { return usages[entry].isLaunched; }
  /// Whether a launch in sight may run beside another of the same kernel.
  bool mayOverlapItself(unsigned entry) const {
    return !llvm::all_of(launchesOf(entry), std::mem_fn(&Launch::isInLegacyStream));
  }
  /// Nothing for a kernel that is not in the graph.
  std::optional<unsigned> entryOf(const Launch &launch) const;

  /// Whether an entry point runs as several blocks; nothing if there is no telling.
  std::optional<bool> hasManyBlocks(unsigned entry) const;
  /// Whether a launch leaves open a dimension of the block that its shape takes for 1.
  bool mayHaveUnusedDimension(unsigned entry) const;
  /// Whether a kernel never tells a block's threads apart, and no launch shows that there are
  /// several.
  bool ignoresThreads(unsigned entry) const { return usages[entry].ignoresThreads; }
  /// Whether an entry point's block may be no more than a warp.
  bool mayBeOneWarp(unsigned entry) const;

private:
  struct Usage {
    Shape shape;
    std::vector<const Launch *> launches;
    bool isLaunched = false; ///< By this unit or another.
    bool readsGrid = false;
    bool hasBlockBarrier = false;
    bool ignoresThreads = false;
  };

  void measure(const EventGraph &graph, const Entry &entry, Usage &usage) const;

  bool allowsOtherLaunches;

  std::vector<Usage> usages;
  std::map<const clang::FunctionDecl *, unsigned> entries;
};

} // namespace fencelint::analysis
