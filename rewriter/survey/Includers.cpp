#include "rewriter/survey/Includers.h"

#include "rewriter/survey/IncludeGraph.h"

namespace fencelint {
namespace {

/// Each candidate costs a parse. The nearest includers are often private headers too, so only a
/// few are tried at each distance.
constexpr size_t mostCandidates = 8;
constexpr size_t mostAtOneDistance = 2;

/// The nearest first, and among equals those with the fewest folders, which tend to be public.
std::vector<std::string> candidatesFor(const std::string &header, const IncludeGraph &graph) {
  std::vector<std::string> candidates;
  for (IncludeGraph::Files &level : graph.includersByDistance({header})) {
    llvm::sort(level, [](llvm::StringRef a, llvm::StringRef b) {
      return std::pair(a.count('/'), a) < std::pair(b.count('/'), b);
    });
    for (llvm::StringRef file : llvm::ArrayRef(level).take_front(mostAtOneDistance))
      candidates.push_back(file.str());
  }
  return candidates;
}

/// Whether a unit reaches a file's legacy calls or, if it has none, its device code.
bool activates(const Project &project, const Unit &unit, const std::string &file) {
  return llvm::any_of(llvm::make_second_range(unit.scans), [&](const PassResult &scan) {
    if (!project.files.mayHoldCalls(file))
      return llvm::is_contained(scan.filesWithDeviceCode, file);
    return llvm::any_of(scan.activeNames, [&](const Position &at) { return at.file == file; });
  });
}

bool needsIncluder(const Project &project, const Unit &unit) {
  return unit.isLoneHeader && (unit.failed() || !activates(project, unit, unit.file));
}

bool canReplace(const Project &project, const Unit &includer, const Unit &header) {
  return needsIncluder(project, header) && !includer.failed() &&
         includer.reached.contains(header.file) &&
         (header.failed() || activates(project, includer, header.file));
}

void tryIncluders(const Project &project, llvm::ArrayRef<CompileCommand> commands,
                  std::vector<Unit> &units) {
  std::vector<Unit> includers = project.scan(commands);
  std::erase_if(includers, [&](const Unit &includer) {
    return llvm::none_of(units,
                         [&](const Unit &unit) { return canReplace(project, includer, unit); });
  });
  project.parse(includers);
  for (Unit &includer : includers)
    if (std::erase_if(units,
                      [&](const Unit &unit) { return canReplace(project, includer, unit); }) > 0)
      units.push_back(std::move(includer));
}

} // namespace

void borrowIncluders(const Project &project, std::vector<Unit> &units) {
  auto isNeedy = [&](const Unit &unit) { return needsIncluder(project, unit); };
  if (llvm::none_of(units, isNeedy))
    return;
  IncludeGraph graph(project.pathFilter.files(), project.files);
  std::set<std::string> tried;
  for (const Unit &unit : units)
    if (unit.isCuda())
      tried.insert(unit.file);

  for (size_t round = 0; round < mostCandidates; ++round) {
    std::vector<CompileCommand> commands;
    for (const Unit &unit : llvm::make_filter_range(units, isNeedy))
      if (std::vector<std::string> candidates = candidatesFor(unit.file, graph);
          round < candidates.size() && tried.insert(candidates[round]).second)
        commands.push_back(project.commands.inferred(candidates[round]));
    tryIncluders(project, commands, units);
  }
}

} // namespace fencelint
