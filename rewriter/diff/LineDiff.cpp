#include "rewriter/diff/LineDiff.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"

namespace fencelint {
namespace {

/// Each level reads every line at most once, so the limit bounds the time on any input.
constexpr unsigned maxDepth = 32;

struct Match {
  size_t before;
  size_t after;
};

/// The longest selection of `matches`, which ascend in `before`, that also ascends in `after`.
std::vector<Match> longestAscending(llvm::ArrayRef<Match> matches) {
  std::vector<size_t> pileTops;
  std::vector<size_t> previous(matches.size());
  for (auto [index, match] : llvm::enumerate(matches)) {
    auto pile = llvm::partition_point(
        pileTops, [&, line = match.after](size_t top) { return matches[top].after < line; });
    if (pile != pileTops.begin())
      previous[index] = *std::prev(pile);
    if (pile == pileTops.end())
      pileTops.push_back(index);
    else
      *pile = index;
  }
  std::vector<Match> result(pileTops.size());
  size_t index = pileTops.empty() ? 0 : pileTops.back();
  for (Match &match : llvm::reverse(result)) {
    match = matches[index];
    index = previous[index];
  }
  return result;
}

struct Differ {
  llvm::ArrayRef<llvm::StringRef> before;
  llvm::ArrayRef<llvm::StringRef> after;
  std::vector<LineChange> changes;

  /// Pairs each line's n-th occurrences, and keeps the most trustworthy kind of pair there is.
  std::vector<Match> anchors(const LineChange &range) const {
    struct Occurrences {
      llvm::SmallVector<size_t, 1> inAfter;
      size_t inBefore = 0;
      size_t paired = 0;
    };
    llvm::DenseMap<llvm::StringRef, Occurrences> lines;
    for (size_t line = range.afterBegin; line < range.afterEnd; ++line)
      lines[after[line]].inAfter.push_back(line);
    for (size_t line = range.beforeBegin; line < range.beforeEnd; ++line)
      ++lines[before[line]].inBefore;

    std::vector<Match> unique;
    std::vector<Match> equallyOften;
    std::vector<Match> others;
    for (size_t line = range.beforeBegin; line < range.beforeEnd; ++line) {
      Occurrences &found = lines[before[line]];
      if (found.paired == found.inAfter.size())
        continue;
      Match match{line, found.inAfter[found.paired++]};
      if (found.inBefore != found.inAfter.size())
        others.push_back(match);
      else
        (found.inBefore == 1 ? unique : equallyOften).push_back(match);
    }
    if (!unique.empty())
      return longestAscending(unique);
    return longestAscending(equallyOften.empty() ? others : equallyOften);
  }

  void compare(LineChange range, unsigned depth) {
    auto bothHaveLines = [&] {
      return range.beforeBegin < range.beforeEnd && range.afterBegin < range.afterEnd;
    };
    while (bothHaveLines() && before[range.beforeBegin] == after[range.afterBegin]) {
      ++range.beforeBegin;
      ++range.afterBegin;
    }
    while (bothHaveLines() && before[range.beforeEnd - 1] == after[range.afterEnd - 1]) {
      --range.beforeEnd;
      --range.afterEnd;
    }
    std::vector<Match> matches;
    if (bothHaveLines() && depth < maxDepth)
      matches = anchors(range);
    if (matches.empty()) {
      if (range.beforeBegin < range.beforeEnd || range.afterBegin < range.afterEnd)
        changes.push_back(range);
      return;
    }
    for (const Match &match : matches) {
      compare({range.beforeBegin, match.before, range.afterBegin, match.after}, depth + 1);
      range.beforeBegin = match.before + 1;
      range.afterBegin = match.after + 1;
    }
    compare(range, depth + 1);
  }
};

} // namespace

std::vector<llvm::StringRef> splitLines(llvm::StringRef text) {
  std::vector<llvm::StringRef> lines;
  while (!text.empty()) {
    lines.push_back(text.take_front(std::min(text.find('\n'), text.size() - 1) + 1));
    text = text.drop_front(lines.back().size());
  }
  return lines;
}

std::vector<LineChange> diffLines(llvm::ArrayRef<llvm::StringRef> before,
                                  llvm::ArrayRef<llvm::StringRef> after) {
  Differ differ{before, after};
  differ.compare({0, before.size(), 0, after.size()}, 0);
  return std::move(differ.changes);
}

} // namespace fencelint
