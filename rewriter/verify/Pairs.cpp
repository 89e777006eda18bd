#include "rewriter/verify/Pairs.h"

#include "rewriter/support/Files.h"
#include "rewriter/verify/Alignment.h"
#include "rewriter/verify/Comparison.h"
#include "rewriter/verify/PathFlags.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <set>

namespace fencelint {
namespace {

namespace fs = llvm::sys::fs;
using Outcome = JobResult::Outcome;

/// A path as one of the two roots and what follows it.
struct Place {
  Version version;
  std::string rest; ///< Empty, or starts with a slash.
};

std::optional<std::string> textOf(llvm::StringRef path) {
  return llvm::expectedToStdOptional(readFile(path));
}

class PairVerifier {
public:
  PairVerifier(const PerVersion<std::string> &paths, const CommandSource &commands)
      : paths(paths), roots(paths), areTrees(fs::is_directory(paths[After])), commands(commands) {
    if (!areTrees)
      for (std::string &root : roots)
        root = llvm::sys::path::parent_path(root).str();
  }

  llvm::Expected<std::vector<JobResult>> run(const VerifyOptions &options) {
    if (!areTrees)
      addJobs(paths);
    else if (llvm::Error error = addTreeJobs())
      return error;
    if (jobs.empty())
      return llvm::createStringError("no CUDA files to compare in '" + displayPath(paths[Before]) +
                                     "' and '" + displayPath(paths[After]) + "'");
    auto comparisons = compareVersions(staged, jobs, commands.toolchain(), options);
    if (!comparisons)
      return comparisons.takeError();
    if (llvm::Error error = repeatWithAlignedHeaders(*comparisons, options))
      return error;

    std::vector<JobResult> results;
    for (BuildComparison &comparison : *comparisons) {
      refuseBorrowedHeaders(comparison);
      results.push_back(std::move(comparison.result));
    }
    return results;
  }

private:
  /// Goes by the innermost root on the way, because one may lie inside the other.
  std::optional<Place> locate(llvm::StringRef path) const {
    for (llvm::StringRef head = path; !head.empty(); head = llvm::sys::path::parent_path(head))
      for (Version version : {After, Before})
        if (realPath(head) == roots[version])
          return Place{version, path.drop_front(head.rtrim('/').size()).str()};
    std::string real = realPath(path);
    return real == path ? std::nullopt : locate(real);
  }

  llvm::Error findSources(const std::string &folder, Version version,
                          std::vector<std::string> &ancestors, std::set<std::string> &found) const {
    std::string real = realPath(folder);
    if (llvm::is_contained(ancestors, real) ||
        (!ancestors.empty() && llvm::is_contained(roots, real)))
      return llvm::Error::success();
    ancestors.push_back(real);
    std::error_code failure;
    for (fs::directory_iterator entry(folder, failure), end; !failure && entry != end;
         entry.increment(failure)) {
      llvm::StringRef name = llvm::sys::path::filename(entry->path());
      if (!fs::is_directory(entry->path())) {
        if (name.ends_with(".cu"))
          found.insert(entry->path().substr(roots[version].size()));
      } else if (name != ".git" && name != "CMakeFiles") {
        if (llvm::Error error = findSources(entry->path(), version, ancestors, found))
          return error;
      }
    }
    ancestors.pop_back();
    return failure ? llvm::createFileError(folder, failure) : llvm::Error::success();
  }

  llvm::Error addTreeJobs() {
    std::set<std::string> names;
    for (Version version : {Before, After}) {
      std::vector<std::string> ancestors;
      if (llvm::Error error = findSources(roots[version], version, ancestors, names))
        return error;
    }
    for (const CompileCommand &command : commands.listed())
      if (std::optional<Place> place = locate(command.file); place && command.hasDeviceCode())
        names.insert(place->rest);
    for (const std::string &name : names)
      addJobs({roots[Before] + name, roots[After] + name});
    return llvm::Error::success();
  }

  std::vector<CompileCommand> commandsFor(const PerVersion<std::string> &files) {
    if (listedByFile.empty())
      for (const CompileCommand &command : commands.listed())
        if (command.hasDeviceCode())
          listedByFile[realPath(command.file)].push_back(command);
    for (Version version : {After, Before})
      if (auto found = listedByFile.find(realPath(files[version])); found != listedByFile.end())
        return found->second;
    return {commands.inferred(files[After])};
  }

  void addJobs(const PerVersion<std::string> &files) {
    if (llvm::none_of(files, [](const std::string &file) { return fs::exists(file); }))
      return;
    stageAligned(files);
    for (const CompileCommand &command : commandsFor(files)) {
      ComparisonJob job;
      for (Version version : {Before, After})
        if (fs::exists(files[version]))
          job.units[version] = unitFor(command, files[version], version);
      for (const std::string &architecture : deviceTargets(command)) {
        job.configuration = {architecture};
        jobs.push_back(job);
      }
    }
  }

  UnitVersion unitFor(CompileCommand command, const std::string &file, Version version) const {
    // Two files need not sit in two whole trees: what one side lacks, it takes from the other.
    std::vector<std::string> fallbacks;
    command.file = file;
    command.buildFlags = mapIncludePaths(command.buildFlags, [&](llvm::StringRef path) {
      std::optional<Place> place = locate(path);
      if (!place || place->version == version)
        return path.str();
      std::string own = roots[version] + place->rest;
      if (!areTrees && !fs::exists(own))
        return path.str();
      if (!areTrees && fs::is_directory(path))
        fallbacks.push_back("-I" + path.str());
      return own;
    });
    llvm::append_range(command.buildFlags, fallbacks);

    UnitVersion unit{std::move(command)};
    for (const std::string &root : roots)
      unit.aliases.push_back({root + "/", "./"});
    llvm::sort(unit.aliases,
               [](const PathAlias &a, const PathAlias &b) { return a.from < b.from; });
    if (!areTrees)
      unit.aliases.push_back({file, "./source"});
    return unit;
  }

  /// Returns whether the files needed padding, and had none yet.
  bool stageAligned(const PerVersion<std::string> &files) {
    PerVersion<std::string> real = {realPath(files[Before]), realPath(files[After])};
    if (staged[Before].contains(real[Before]) || staged[After].contains(real[After]))
      return false;
    PerVersion<std::optional<std::string>> texts = {textOf(real[Before]), textOf(real[After])};
    if (!texts[Before] || !texts[After])
      return false;
    size_t size = texts[Before]->size() + texts[After]->size();
    alignLines(*texts[Before], *texts[After]);
    if (texts[Before]->size() + texts[After]->size() == size)
      return false;
    for (Version version : {Before, After})
      staged[version][real[version]] = std::move(texts[version]);
    return true;
  }

  /// Only a build shows which headers count. Their line numbers may be all that differed.
  llvm::Error repeatWithAlignedHeaders(std::vector<BuildComparison> &comparisons,
                                       const VerifyOptions &options) {
    llvm::StringMap<bool> padded;
    auto align = [&](const std::string &header) {
      auto [entry, isNew] = padded.try_emplace(realPath(header), false);
      if (std::optional<Place> place = isNew ? locate(header) : std::nullopt)
        entry->second = hasSourceName(header) &&
                        stageAligned({roots[Before] + place->rest, roots[After] + place->rest});
      return entry->second;
    };
    std::vector<ComparisonJob> repeated;
    std::vector<BuildComparison *> destinations;
    for (auto [job, comparison] : llvm::zip_equal(jobs, comparisons))
      if (comparison.result.outcome == Outcome::Different &&
          llvm::count_if(comparison.filesRead[After], align) > 0) {
        repeated.push_back(job);
        destinations.push_back(&comparison);
      }
    if (repeated.empty())
      return llvm::Error::success();
    auto again = compareVersions(staged, repeated, commands.toolchain(), options);
    if (!again)
      return again.takeError();
    for (auto [destination, comparison] : llvm::zip_equal(destinations, *again))
      *destination = std::move(comparison);
    return llvm::Error::success();
  }

  /// An absolute include or a link can lead one side to the other's header, and hide a change.
  void refuseBorrowedHeaders(BuildComparison &comparison) const {
    JobResult &result = comparison.result;
    if (result.outcome != Outcome::Identical || roots[Before] == roots[After])
      return;
    for (Version version : {Before, After})
      for (const std::string &file : comparison.filesRead[version]) {
        std::optional<Place> place = locate(realPath(file));
        if (!place || place->version == version)
          continue;
        std::string own = roots[version] + place->rest;
        if (!fs::exists(own) || textOf(own) == textOf(file))
          continue;
        result.outcome = Outcome::Failed;
        result.identicalKernels = 0;
        result.error = std::string(version == Before ? "the old" : "the new") + " version reads '" +
                       displayPath(realPath(file)) + "' in place of its own '" + displayPath(own) +
                       "'";
        return;
      }
  }

  PerVersion<std::string> paths;
  PerVersion<std::string> roots; ///< The trees, or the files' folders.
  bool areTrees;
  const CommandSource &commands;
  llvm::StringMap<std::vector<CompileCommand>> listedByFile;
  PerVersion<StagedFiles> staged;
  std::vector<ComparisonJob> jobs;
};

} // namespace

llvm::Expected<std::vector<JobResult>> verifyPair(llvm::StringRef beforePath,
                                                  llvm::StringRef afterPath,
                                                  const CommandSource &commands,
                                                  const VerifyOptions &options) {
  for (llvm::StringRef path : {beforePath, afterPath})
    if (!fs::is_directory(path) && !fs::is_regular_file(path))
      return llvm::createStringError("'" + displayPath(path) + "' is not a file or a folder");
  if (fs::is_directory(beforePath) != fs::is_directory(afterPath))
    return llvm::createStringError("cannot compare a file with a folder");
  return PairVerifier({beforePath.str(), afterPath.str()}, commands).run(options);
}

} // namespace fencelint
