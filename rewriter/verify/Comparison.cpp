#include "rewriter/verify/Comparison.h"

#include "rewriter/support/Files.h"
#include "rewriter/support/TemporaryFolder.h"
#include "rewriter/verify/PathFlags.h"

#include "llvm/Support/ThreadPool.h"

#include <mutex>

namespace fencelint {
namespace {

using Outcome = JobResult::Outcome;

constexpr PerVersion<const char *> versionNames = {"old", "new"};

/// One version of one job, as last built.
struct Attempt {
  DeviceBuild build;
  std::optional<std::string> staleFile;
  bool doubtful = false; ///< The compiler may have left the mirror where it matters.
  bool pending = false;
};

struct JobState {
  PerVersion<Attempt> attempts;
  bool counted = false;
  BuildComparison comparison;
};

bool needsBuilding(const ComparisonJob &job) {
  return job.units[Before] && job.units[After] && !job.configuration.architecture.empty() &&
         job.units[After]->command.hasDeviceCode();
}

JobResult judge(const ComparisonJob &job, const PerVersion<Attempt> &attempts) {
  Version present = job.units[After] ? After : Before;
  JobResult result{job.units[present]->command.file, job.configuration};
  if (!job.units[Before] || !job.units[After]) {
    result.outcome = Outcome::Different;
    result.differences = {std::string("the file is only in the ") + versionNames[present] +
                          " version"};
    return result;
  }
  if (!needsBuilding(job)) {
    result.outcome = Outcome::PassedOver;
    result.error = "it has no device code";
    return result;
  }
  for (Version version : {Before, After}) {
    const Attempt &attempt = attempts[version];
    result.error = std::string("the ") + versionNames[version] + " version ";
    if (attempt.staleFile) {
      result.error += "cannot be built without writing it: the compiler reaches '" +
                      displayPath(*attempt.staleFile) +
                      "' by a path that cannot be redirected, such as a built-in include folder";
      return result;
    }
    if (!attempt.build.code) {
      result.error += "does not build: " + attempt.build.error;
      if (version == Before && job.optional)
        result.outcome = Outcome::PassedOver;
      return result;
    }
  }
  CodeComparison code = compareCode(*attempts[Before].build.code, *attempts[After].build.code);
  result.outcome = code.differences.empty() ? Outcome::Identical : Outcome::Different;
  result.departures = departuresFromRealBuild(job.units[After]->command);
  result.identicalKernels = code.identicalKernels;
  result.differences = std::move(code.differences);
  result.error.clear();
  return result;
}

/// Builds in rounds, and mends the mirrors between them, while no compiler is reading.
class Comparer {
public:
  Comparer(llvm::MutableArrayRef<Mirror> mirrors, llvm::ArrayRef<ComparisonJob> jobs,
           const Toolchain &toolchain, const VerifyOptions &options)
      : mirrors(mirrors), jobs(jobs), toolchain(toolchain), options(options), states(jobs.size()) {}

  llvm::Expected<std::vector<BuildComparison>> run() {
    for (size_t index = 0; index < jobs.size(); ++index)
      if (llvm::Error error = prepare(index))
        return error;
    while (finished < jobs.size()) {
      buildPending();
      for (Version version : {Before, After})
        if (llvm::Error error = selectFixes(version))
          return error;
      for (size_t index = 0; index < jobs.size(); ++index)
        finishIfSettled(index);
    }
    std::vector<BuildComparison> comparisons;
    comparisons.reserve(states.size());
    for (JobState &state : states)
      comparisons.push_back(std::move(state.comparison));
    return comparisons;
  }

private:
  llvm::Error prepare(size_t index) {
    if (!needsBuilding(jobs[index]))
      return llvm::Error::success();
    for (Version version : {Before, After}) {
      const CompileCommand &command = jobs[index].units[version]->command;
      std::vector<std::string> paths = {command.file, toolchain.libraryInclude};
      mapIncludePaths(command.buildFlags,
                      [&](llvm::StringRef path) { return paths.emplace_back(path); });
      for (const std::string &path : paths)
        if (opened[version].insert(path).second)
          if (llvm::Error error = mirrors[version].openWayTo(path))
            return error;
      states[index].attempts[version].pending = true;
    }
    return llvm::Error::success();
  }

  void buildPending() {
    std::vector<std::pair<size_t, Version>> pending;
    for (size_t index = 0; index < jobs.size(); ++index)
      for (Version version : {Before, After})
        if (states[index].attempts[version].pending)
          pending.emplace_back(index, version);
    llvm::DefaultThreadPool pool(llvm::hardware_concurrency(std::max(options.jobs, 1U)));
    for (auto [index, version] : pending)
      pool.async([this, index, version] { build(index, version); });
    pool.wait();
  }

  void build(size_t index, Version version) {
    const Mirror &mirror = mirrors[version];
    Attempt attempt{
        buildDeviceCode(*jobs[index].units[version], jobs[index].configuration, mirror, toolchain)};
    std::vector<std::string> &filesRead = attempt.build.filesRead;
    attempt.staleFile = mirror.staleFile(filesRead);
    llvm::erase_if(filesRead, [&](const std::string &file) { return isCompilersOwn(file); });
    attempt.doubtful = attempt.staleFile || mirror.mayHaveMissedFile(filesRead);

    std::scoped_lock lock(mutex);
    states[index].attempts[version] = std::move(attempt);
    finishIfSettled(index);
  }

  /// The compiler finds these without being told, so a copy in the mirror would be a second one.
  bool isCompilersOwn(llvm::StringRef file) const {
    std::string real = realPath(file);
    return isWithin(real, "/usr/include") || isWithin(real, "/usr/lib") ||
           llvm::any_of(toolchain.cudaIncludeDirs,
                        [&](const std::string &folder) { return isWithin(real, folder); });
  }

  /// Doubtful builds are repeated for as long as absorbing what they read changes the mirror.
  llvm::Error selectFixes(Version version) {
    Mirror &mirror = mirrors[version];
    size_t revision = mirror.revision();
    llvm::StringSet<> absorbed;
    for (JobState &state : states)
      if (state.attempts[version].doubtful)
        for (const std::string &file : state.attempts[version].build.filesRead)
          if (absorbed.insert(file).second)
            if (llvm::Error error = mirror.absorb(file))
              return error;
    for (JobState &state : states) {
      Attempt &attempt = state.attempts[version];
      attempt.pending = std::exchange(attempt.doubtful, false) && mirror.revision() != revision;
    }
    return llvm::Error::success();
  }

  void finishIfSettled(size_t index) {
    JobState &state = states[index];
    if (state.counted || llvm::any_of(state.attempts, [](const Attempt &attempt) {
          return attempt.pending || attempt.doubtful;
        }))
      return;
    state.comparison.result = judge(jobs[index], state.attempts);
    for (Version version : {Before, After})
      for (const std::string &file : state.attempts[version].build.filesRead)
        state.comparison.filesRead[version].push_back(mirrors[version].outside(file));
    state.attempts = {}; // A whole project's machine code need not fit in memory.
    state.counted = true;
    ++finished;
    if (options.progress)
      options.progress(finished, jobs.size());
  }

  llvm::MutableArrayRef<Mirror> mirrors;
  llvm::ArrayRef<ComparisonJob> jobs;
  const Toolchain &toolchain;
  const VerifyOptions &options;
  PerVersion<llvm::StringSet<>> opened;
  std::mutex mutex; ///< Guards what follows while builds run.
  std::vector<JobState> states;
  size_t finished = 0;
};

} // namespace

llvm::Expected<std::vector<BuildComparison>> compareVersions(const PerVersion<StagedFiles> &files,
                                                             llvm::ArrayRef<ComparisonJob> jobs,
                                                             const Toolchain &toolchain,
                                                             const VerifyOptions &options) {
  llvm::Expected<TemporaryFolder> scratch = TemporaryFolder::create();
  if (!scratch)
    return scratch.takeError();
  std::vector<Mirror> mirrors;
  for (Version version : {Before, After}) {
    // The roots are equally long, so a path that ends up in the data moves nothing.
    llvm::Expected<Mirror> mirror =
        Mirror::create(scratch->path() + "/" + versionNames[version], files[version]);
    if (!mirror)
      return mirror.takeError();
    mirrors.push_back(std::move(*mirror));
  }
  return Comparer(mirrors, jobs, toolchain, options).run();
}

} // namespace fencelint
