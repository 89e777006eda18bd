// Hands passes to workers, or answers them from the cache.

#pragma once

#include "checks/core/KernelAnalysis.h"
#include "rewriter/parse/Overlay.h"
#include "rewriter/parse/Pass.h"
#include "rewriter/parse/ResultCache.h"

namespace fencelint {

struct RunnerOptions {
  unsigned jobs = 1;
  unsigned secondsLimit = 0;
  std::string cacheFolder; ///< Empty for no cache.
  std::vector<std::string> systemFolders;
  KernelAnalysis kernels = KernelAnalysis::Tightening;
};

/// Runs passes in worker processes, so that a crash or a hang in Clang costs one pass.
/// It forks, so no other thread may be running.
class PassRunner {
public:
  explicit PassRunner(RunnerOptions options)
      : options(std::move(options)), cache(this->options.cacheFolder) {}

  /// Results are in the order of `passes`. `activity` labels the progress line.
  std::vector<PassResult> run(llvm::ArrayRef<Pass> passes, llvm::StringRef activity,
                              const Overlay &overlay);

  bool analysesKernels() const { return options.kernels != KernelAnalysis::None; }

private:
  RunnerOptions options;
  ResultCache cache;
};

} // namespace fencelint
