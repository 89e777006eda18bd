#include "rewriter/parse/PassRunner.h"

#include "rewriter/parse/Batch.h"
#include "rewriter/support/Progress.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"

#include <list>
#include <poll.h>
#include <unistd.h>

namespace fencelint {
namespace {

/// A batch runs on one core, so a large one would leave the others idle at the end.
constexpr size_t largestParallelBatch = 32;
constexpr llvm::StringLiteral separator = llvm::StringLiteral::withInnerNUL("\0");

/// Passes with the same key can share a batch.
std::string batchKey(const Pass &pass) {
  return llvm::join_items(separator, std::to_string(static_cast<unsigned>(pass.kind)),
                          pass.directory, llvm::sys::path::extension(pass.file()),
                          llvm::join(llvm::drop_end(pass.arguments), separator));
}

std::string includesKey(const LeadingIncludes &includes) {
  std::string key;
  for (const LeadingIncludes::Line &line : includes.lines)
    key += line.directive;
  return key;
}

class Run {
public:
  Run(llvm::ArrayRef<Pass> passes, llvm::StringRef activity, const Overlay &overlay,
      const RunnerOptions &options, ResultCache &cache)
      : passes(passes), overlay(overlay), options(options), cache(cache), progress(activity),
        results(passes.size()), settled(passes.size()) {}

  std::vector<PassResult> complete() {
    for (auto [index, pass] : llvm::enumerate(passes)) {
      if (!includes.contains(pass.file()))
        includes[pass.file()] = LeadingIncludes::of(pass.file(), overlay);
      if (std::optional<PassResult> known = cache.find(cacheKey(pass)))
        settle(index, std::move(*known));
    }
    for (bool exact : {false, true})
      execute(makeBatches(exact));
    return std::move(results);
  }

private:
  struct Worker {
    const Batch *batch;
    pid_t process;
    int pipe;
    std::string unread;
  };

  std::string cacheKey(const Pass &pass) {
    std::string key =
        llvm::join_items(separator, batchKey(pass), pass.file(), includesKey(includes[pass.file()]),
                         llvm::join(options.systemFolders, separator),
                         llvm::join(pass.thirdParty, separator), std::to_string(overlay.hash()));
    if (pass.kind == Pass::Kind::Parse)
      key += separator.str() + std::to_string(llvm::to_underlying(options.kernels)) +
             encode(pass.launches);
    for (const char *variable : {"CPATH", "CPLUS_INCLUDE_PATH", "C_INCLUDE_PATH"})
      key += separator.str() + llvm::sys::Process::GetEnv(variable).value_or("");
    return key;
  }

  void settle(size_t index, PassResult result) {
    results[index] = std::move(result);
    settled[index] = true;
    progress.show(++settledCount, passes.size());
  }

  std::vector<Batch> makeBatches(bool exact) {
    std::map<std::string, std::multimap<std::string, unsigned>> groups;
    for (auto [index, pass] : llvm::enumerate(passes))
      if (!settled[index])
        groups[batchKey(pass)].emplace(includesKey(includes[pass.file()]), index);

    size_t largest = llvm::divideCeil(passes.size() - settledCount, options.jobs);
    if (options.jobs > 1)
      largest = std::min(largest, largestParallelBatch);
    std::vector<Batch> batches;
    for (const auto &group : llvm::make_second_range(groups)) {
      size_t size = llvm::divideCeil(group.size(), llvm::divideCeil(group.size(), largest));
      for (auto [position, index] : llvm::enumerate(llvm::make_second_range(group))) {
        if (position % size == 0)
          batches.push_back(
              {{}, exact, options.secondsLimit, options.systemFolders, options.kernels, &overlay});
        batches.back().members.push_back({index, &passes[index], includes[passes[index].file()]});
      }
    }
    llvm::sort(batches,
               [](const Batch &a, const Batch &b) { return a.members.size() > b.members.size(); });
    return batches;
  }

  void execute(llvm::ArrayRef<Batch> batches) {
    std::list<Worker> workers;
    while (!batches.empty() || !workers.empty()) {
      while (!batches.empty() && workers.size() < options.jobs)
        workers.push_back(start(batches.consume_front()));
      std::vector<pollfd> pipes;
      pipes.reserve(workers.size());
      for (const Worker &worker : workers)
        pipes.push_back({worker.pipe, POLLIN, 0});
      poll(pipes.data(), pipes.size(), -1);
      const pollfd *pipe = pipes.data();
      workers.remove_if([&](Worker &worker) { return pipe++->revents != 0 && !listen(worker); });
    }
  }

  static Worker start(const Batch &batch) {
    int ends[2];
    if (pipe(ends) != 0)
      llvm::reportFatalUsageError("cannot start a worker: " + llvm::Twine(llvm::sys::StrError()));
    pid_t process = forkWorker();
    if (process == 0)
      runBatch(batch, ends[1]);
    close(ends[1]);
    return {&batch, process, ends[0], {}};
  }

  /// False once the worker has ended.
  bool listen(Worker &worker) {
    char buffer[1 << 16];
    ssize_t size = llvm::sys::RetryAfterSignal(-1, read, worker.pipe, &buffer[0], sizeof buffer);
    if (size > 0) {
      worker.unread.append(buffer, size);
      llvm::StringRef bytes = worker.unread;
      for (WorkerMessage message; decode(bytes, message);)
        handle(message, *worker.batch);
      worker.unread.erase(0, worker.unread.size() - bytes.size());
      return true;
    }
    close(worker.pipe);
    WorkerMessage ending{awaitWorker(worker.process).value_or(WorkerMessage::Kind::Crashed)};
    for (const Batch::Member &member : worker.batch->members)
      ending.passes.push_back(member.index);
    handle(ending, *worker.batch);
    return false;
  }

  void handle(const WorkerMessage &message, const Batch &batch) {
    using enum WorkerMessage::Kind;
    if (message.kind == Inputs)
      return cache.storeInputs(message.payload);
    for (unsigned index : message.passes) {
      if (settled[index])
        continue;
      llvm::StringRef bytes = message.payload;
      if (PassResult result; message.kind == Result && decode(bytes, result)) {
        cache.storeResult(cacheKey(passes[index]), message.payload);
        settle(index, std::move(result));
      } else if (message.kind == TimedOut) {
        fail(index, llvm::formatv("Clang did not finish within the limit of {0} s (see --timeout)",
                                  options.secondsLimit));
      } else if (batch.exact) {
        fail(index, "Clang crashed or ran out of memory; the code may be nested too deeply");
      }
    }
  }

  void fail(size_t index, std::string reason) {
    settle(index, {.errors = {{.message = std::move(reason)}}, .isCutShort = true});
  }

  llvm::ArrayRef<Pass> passes;
  const Overlay &overlay;
  const RunnerOptions &options;
  ResultCache &cache;
  Progress progress;
  std::map<std::string, LeadingIncludes> includes;
  std::vector<PassResult> results;
  std::vector<bool> settled;
  size_t settledCount = 0;
};

} // namespace

std::vector<PassResult> PassRunner::run(llvm::ArrayRef<Pass> passes, llvm::StringRef activity,
                                        const Overlay &overlay) {
  return Run(passes, activity, overlay, options, cache).complete();
}

} // namespace fencelint
