// Turns results into bytes and back, for the workers' pipes and the cache.

#pragma once

#include "rewriter/parse/Inputs.h"
#include "rewriter/parse/Pass.h"

namespace fencelint {

// The bytes that carry results from workers and into the cache. Only the build that wrote them
// reads them. JSON would not do: paths need not be UTF-8.

/// What a worker says about one or more passes of its batch.
struct WorkerMessage {
  enum class Kind : unsigned {
    Inputs,   ///< `payload` is an `InputList`.
    Result,   ///< `payload` is a `PassResult`.
    Declined, ///< An error came up while work was shared; run the passes exactly.
    Crashed,
    TimedOut,
  };

  Kind kind;
  std::vector<unsigned> passes;
  std::string payload;
};

std::string encode(const WorkerMessage &message);
std::string encode(const std::vector<LaunchSummary> &launches);
std::string encode(const InputList &inputs);
std::string encode(const PassResult &result);

/// Each takes one value from the front of `bytes`, or returns false if they hold no whole one.
bool decode(llvm::StringRef &bytes, WorkerMessage &message);
bool decode(llvm::StringRef &bytes, InputList &inputs);
bool decode(llvm::StringRef &bytes, PassResult &result);

} // namespace fencelint
