// The ways through one thread's code, with values in terms of what its reads return.

#pragma once

#include "checks/ptx/Program.h"
#include "checks/ptx/Relation.h"

#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/Error.h"

namespace fencelint::ptx {

/// A constant plus multiples of what the thread's reads return. It wraps around at 64 bits.
struct Sum {
  uint64_t constant = 0;
  llvm::SmallVector<std::pair<unsigned, uint64_t>, 1> terms; ///< A read and its factor.
  EventSet reads = 0;

  bool operator==(const Sum &) const = default;

  /// `results` holds what each event of the trace has read.
  int64_t evaluate(const int64_t *results) const;
};

/// A read-modify-write is a read and the write right after it.
struct TraceEvent {
  enum class Kind { Read, Write, Fence, Barrier };

  Kind kind;
  unsigned instruction = 0;
  Sum written;
  EventSet dependsOn = 0; ///< The reads that decide its value, or whether it happens.
};

struct Assumption {
  Sum difference;
  bool isZero = false;
};

/// One way from a thread's start to its end, with the results of its reads left open. Its events
/// count from zero.
struct Trace {
  std::vector<TraceEvent> events;
  std::vector<Assumption> assumptions; ///< What has to be so for the thread to go this way.
  std::vector<Sum> registers;
};

/// Leaves out the ways that take one backward jump more than `retries` times.
llvm::Expected<std::vector<Trace>> tracesOf(const Thread &thread, unsigned retries);

llvm::Error tooLarge(const llvm::Twine &reason);

} // namespace fencelint::ptx
