#include "rewriter/survey/Includers.h"

#include "rewriter/support/Files.h"

#include "llvm/Support/Path.h"

namespace fencelint {
namespace {

namespace path = llvm::sys::path;

/// Each candidate costs a parse. The nearest includers are often private headers too, so only a
/// few are tried at each distance.
constexpr size_t mostCandidates = 8;
constexpr size_t mostAtOneDistance = 2;

/// Who includes what, going by the text alone. A scan tests each guess.
class IncludeGraph {
public:
  explicit IncludeGraph(const Project &project) {
    for (const std::string &file : project.scope.files()) {
      const SourceText &text = project.files.text(file);
      for (const Directive &directive : text.directives()) {
        if (text.keyword(directive) != "include" || directive.last < directive.first + 3)
          continue;
        llvm::StringRef name = text.bytes().slice(text.tokens()[directive.first + 2].begin,
                                                  text.tokens()[directive.last - 1].end);
        name = name.trim("\"<>");
        byFileName[path::filename(name)].push_back({file, name});
      }
    }
  }

  /// The nearest first, and among equals those with the fewest folders, which tend to be public.
  std::vector<std::string> candidatesFor(const std::string &header) const {
    std::vector<std::string> candidates;
    std::set<llvm::StringRef> seen = {header};
    for (std::vector<llvm::StringRef> level = {header};
         !level.empty() && candidates.size() < mostCandidates;) {
      level = includersOf(level, seen);
      llvm::sort(level, [](llvm::StringRef a, llvm::StringRef b) {
        return std::pair(a.count('/'), a) < std::pair(b.count('/'), b);
      });
      for (llvm::StringRef file : llvm::ArrayRef(level).take_front(mostAtOneDistance))
        candidates.push_back(file.str());
    }
    return candidates;
  }

private:
  struct Include {
    llvm::StringRef includer;
    llvm::StringRef name;

    bool mayMean(llvm::StringRef file) const {
      return file.ends_with(("/" + name).str()) ||
             file == realPath(absolutePath(name, path::parent_path(includer)));
    }
  };

  std::vector<llvm::StringRef> includersOf(llvm::ArrayRef<llvm::StringRef> files,
                                           std::set<llvm::StringRef> &seen) const {
    std::vector<llvm::StringRef> includers;
    for (llvm::StringRef file : files)
      for (const Include &include : byFileName.lookup(path::filename(file)))
        if (include.mayMean(file) && seen.insert(include.includer).second)
          includers.push_back(include.includer);
    return includers;
  }

  llvm::StringMap<std::vector<Include>> byFileName;
};

bool activatesNameIn(const Unit &unit, const std::string &file) {
  return llvm::any_of(llvm::make_second_range(unit.scans), [&](const PassResult &scan) {
    return llvm::any_of(scan.activeNames, [&](const Position &at) { return at.file == file; });
  });
}

bool needsIncluder(const Unit &unit) {
  return unit.isLoneHeader && (unit.error || !activatesNameIn(unit, unit.file));
}

bool canReplace(const Unit &includer, const Unit &header) {
  return !includer.error && includer.reached.contains(header.file) &&
         (header.error || activatesNameIn(includer, header.file));
}

bool canReplaceAny(const Unit &includer, llvm::ArrayRef<Unit> units) {
  return llvm::any_of(
      units, [&](const Unit &unit) { return needsIncluder(unit) && canReplace(includer, unit); });
}

void tryIncluders(const Project &project, llvm::ArrayRef<CompileCommand> commands,
                  std::vector<Unit> &units) {
  std::vector<Unit> includers = project.scan(commands);
  std::erase_if(includers, [&](const Unit &includer) { return !canReplaceAny(includer, units); });
  project.parse(includers);
  for (Unit &includer : includers)
    if (std::erase_if(units, [&](const Unit &unit) {
          return needsIncluder(unit) && canReplace(includer, unit);
        }) > 0)
      units.push_back(std::move(includer));
}

} // namespace

void borrowIncluders(const Project &project, std::vector<Unit> &units) {
  if (llvm::none_of(units, needsIncluder))
    return;
  IncludeGraph graph(project);
  std::set<std::string> tried;
  for (const Unit &unit : units)
    tried.insert(unit.file);

  for (size_t round = 0; round < mostCandidates; ++round) {
    std::vector<CompileCommand> commands;
    for (const Unit &unit : llvm::make_filter_range(units, needsIncluder))
      if (std::vector<std::string> candidates = graph.candidatesFor(unit.file);
          round < candidates.size() && tried.insert(candidates[round]).second)
        commands.push_back(project.commands.inferred(candidates[round]));
    tryIncluders(project, commands, units);
  }
}

} // namespace fencelint
