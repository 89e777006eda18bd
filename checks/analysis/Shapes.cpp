#include "checks/analysis/Shapes.h"

#include "checks/ir/Dependence.h"

#include <bitset>

namespace fencelint::analysis {
namespace {

using Sizes = std::array<std::optional<int64_t>, 3>;

Sizes sizesOf(const std::array<int64_t, 3> &summary) {
  Sizes sizes;
  for (auto [size, known] : llvm::zip(sizes, summary))
    size = known > 0 ? std::optional(known) : std::nullopt;
  return sizes;
}

std::array<Extent, 3> extentsOf(llvm::ArrayRef<Sizes> launches, std::bitset<3> read,
                                const std::array<int64_t, 3> &limits, bool allowsOthers) {
  std::array<Extent, 3> extents;
  if (read.none())
    read.set(0);
  for (auto [dimension, extent] : llvm::enumerate(extents)) {
    std::set<int64_t> seen;
    bool isOpen = launches.empty() || allowsOthers;
    for (const Sizes &sizes : launches) {
      std::optional<int64_t> size = sizes[dimension];
      isOpen |= size.value_or(0) < 1;
      // A launch that spells out its other dimensions means this one too.
      if (!size && llvm::any_of(sizes, std::mem_fn(&std::optional<int64_t>::has_value)))
        read.set(dimension);
      seen.insert(std::clamp<int64_t>(size.value_or(1), 1, limits[dimension]));
    }
    if (isOpen && read[dimension])
      extent = {limits[dimension], false};
    else if (!seen.empty())
      extent = {*seen.rbegin(), seen.size() == 1, true};
  }
  return extents;
}

} // namespace

Extent Shape::extentOf(const Term &index) const {
  const std::array<Extent, 3> &extents =
      index.op == Op::ThreadIndex || index.op == Op::BlockSize ? block : grid;
  if (index.value != allDimensions)
    return extents[index.value];
  Extent all{.isLaunched = true};
  for (const Extent &one : extents)
    all = {all.most * one.most, all.isExact && one.isExact,
           all.isLaunched && (one.isLaunched || one.most == 1)};
  return all;
}

Shapes::Shapes(const EventGraph &graph, bool allowsOtherLaunches)
    : allowsOtherLaunches(allowsOtherLaunches), usages(graph.entries.size()) {
  for (auto [index, entry] : llvm::enumerate(graph.entries))
    entries[entry.function] = index;
  for (const Launch &launch : graph.launches)
    if (std::optional<unsigned> entry = entryOf(launch))
      usages[*entry].launches.push_back(&launch);
  for (auto [entry, usage] : llvm::zip(graph.entries, usages))
    measure(graph, entry, usage);
}

void Shapes::measure(const EventGraph &graph, const Entry &entry, Usage &usage) const {
  std::vector<TermId> roots;
  bool hasWarpBarrier = false;
  for (EventId id = entry.events.first; id < entry.events.last; ++id) {
    const Event &event = graph.events[id];
    llvm::append_values(roots, event.address, event.value, event.barrier);
    hasWarpBarrier |= event.waits() && event.scope == ThreadScope::Warp;
    usage.hasBlockBarrier |=
        (event.arrives() || event.waits()) && event.scope >= ThreadScope::Block;
  }
  std::bitset<3> ofBlock;
  std::bitset<3> ofGrid;
  bool splitsRows = false;
  walk(graph.terms, roots, [&](TermId part, TermStack &) {
    Term term = graph.terms[part];
    if (isLaunchRegister(term.op))
      (term.op == Op::ThreadIndex || term.op == Op::BlockSize ? ofBlock : ofGrid)
          .set(term.value % allDimensions);
    splitsRows |=
        llvm::is_contained({Op::Divide, Op::Remainder, Op::BitAnd, Op::ShiftRight}, term.op) &&
        graph.terms[graph.terms.unconverted(term.a)].op == Op::ThreadIndex;
    usage.readsGrid |= term.op == Op::BlockIndex || term.op == Op::GridSize;
    return true;
  });
  int64_t threads = std::clamp<int64_t>(entry.mostThreads.value_or(1024), 1, 1024);
  std::vector<Sizes> blocks;
  std::vector<Sizes> grids;
  for (const Launch *launch : usage.launches) {
    blocks.push_back(launch->block);
    grids.push_back(launch->grid);
  }
  // They show what the project does, which is enough for a warning and proves nothing.
  for (const LaunchSummary &launch : allowsOtherLaunches
                                         ? llvm::ArrayRef<LaunchSummary>()
                                         : llvm::ArrayRef(entry.launchesElsewhere)) {
    // One block for a kernel that looks at its grid is a test's launch, with the real one out of
    // sight.
    if (usage.readsGrid && llvm::count(launch.grid, 1) == allDimensions)
      continue;
    blocks.push_back(sizesOf(launch.block));
    grids.push_back(sizesOf(launch.grid));
  }
  usage.isLaunched = !grids.empty();
  if (usage.isLaunched && entry.hasUnseenLaunch) {
    blocks.emplace_back();
    grids.emplace_back();
  }
  usage.shape = {extentsOf(blocks, ofBlock, {threads, threads, std::min<int64_t>(threads, 64)},
                           allowsOtherLaunches),
                 extentsOf(grids, ofGrid, {INT32_MAX, 65535, 65535}, allowsOtherLaunches)};
  usage.ignoresThreads = entry.kind == Entry::Kind::Kernel && ofBlock.none() && !usage.isLaunched;
  Extent &row = usage.shape.block[0];
  usage.shape.isRowGuessed = !allowsOtherLaunches && !row.isLaunched && ofBlock[1] &&
                             usage.shape.block[1].most > 1 && hasWarpBarrier && !splitsRows;
  if (usage.shape.isRowGuessed)
    row.most = std::min(row.most, warpSize);
}

std::optional<unsigned> Shapes::entryOf(const Launch &launch) const {
  auto found = entries.find(launch.kernel);
  return found == entries.end() ? std::nullopt : std::optional(found->second);
}

std::optional<bool> Shapes::hasManyBlocks(unsigned entry) const {
  const Usage &usage = usages[entry];
  if (!usage.isLaunched)
    return usage.readsGrid ? std::optional(true) : std::nullopt;
  return usage.shape.extentOf({.op = Op::GridSize, .value = allDimensions}).most > 1;
}

bool Shapes::mayHaveUnusedDimension(unsigned entry) const {
  return llvm::any_of(usages[entry].launches, [&](const Launch *launch) {
    return llvm::any_of(llvm::zip(launch->block, usages[entry].shape.block), [](auto dimension) {
      return !std::get<0>(dimension) && std::get<1>(dimension).isExact;
    });
  });
}

bool Shapes::mayBeOneWarp(unsigned entry) const {
  Extent threads = usages[entry].shape.extentOf({.op = Op::BlockSize, .value = allDimensions});
  return threads.most <= warpSize || (!threads.isLaunched && !usages[entry].hasBlockBarrier);
}

} // namespace fencelint::analysis
