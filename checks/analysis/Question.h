// What the conflict query asks of each of its methods, and what it answers.

#pragma once

#include "checks/analysis/Shapes.h"
#include "checks/ir/Polynomial.h"

#include "llvm/ADT/StringRef.h"

namespace fencelint::analysis {

/// How two different threads stand to each other. A block's threads include those of one warp.
enum class Relation { SameWarp, OtherWarp, SameBlock, OtherBlock, OtherGpu };

/// One thread's access to a buffer.
struct Footprint {
  Polynomial offset;
  int64_t size;
  TermId guard;
};

struct Question {
  std::array<Footprint, 2> sides;
  Relation relation;
  const Shape &shape;
  /// Two more accesses that have to meet, each by some thread in the block of one side.
  std::optional<std::array<Footprint, 2>> link;
  /// Two offsets that have to differ, each as the thread of one side computes it.
  std::optional<std::array<Polynomial, 2>> apart;
  /// Both threads are in the same round of this loop, and of those around it.
  int loopInStep = -1;
  bool presumesSlices = true;
};

struct ThreadPosition {
  std::array<int64_t, 3> thread{};
  std::array<int64_t, 3> block{};
};

struct Conflict {
  enum class Answer { No, Yes, Unknown };
  /// Why it is unknown.
  enum class Doubt {
    None,
    Presumed,    ///< No, if the sizes, strides and tables that are not known are as they look.
    NotModelled, ///< The two addresses cannot be compared.
    Limit,
  };

  Answer answer;
  llvm::StringRef rule; ///< What decided, in words.
  Doubt doubt = Doubt::None;
  /// For a yes: two threads that meet, given some values for what is not known.
  std::array<ThreadPosition, 2> witness;
  Relation relation = Relation::OtherBlock;
  int64_t firstByte = 0; ///< That they share, from the start of the buffer.

  /// Takes what is presumed for true.
  bool isPossible() const { return answer != Answer::No && doubt != Doubt::Presumed; }
};

inline constexpr Conflict outOfBudget{Conflict::Answer::Unknown, "the budget is spent",
                                      Conflict::Doubt::Limit};

} // namespace fencelint::analysis
