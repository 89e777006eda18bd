// Turns a question about two accesses into a formula over two threads.

#pragma once

#include "checks/analysis/ClosedForms.h"
#include "checks/analysis/Question.h"

namespace fencelint::analysis {

/// Terms whose only leaves are `Free`. Whatever is not understood is a variable too, so a formula
/// that cannot hold proves that the threads never meet.
struct Formula {
  /// The first variables are the threads' indices and their blocks', then the launch's sizes.
  static constexpr int64_t positions = 12;
  static constexpr int64_t sizes = 6;

  TermId holds;
  TermId difference; ///< Of the offsets.
  TermId firstByte;  ///< The greater of them.
  /// Keeps the variables of the offsets so small that no index overflows.
  TermId isSmall;
  bool hasUnknowns; ///< Any variable but an index within a known size, or a count of iterations.

  /// Notes a variable's value, if it is one of the indices.
  static void record(int64_t variable, int64_t value, std::array<ThreadPosition, 2> &witness) {
    if (variable < positions)
      (variable % 6 < 3 ? witness[variable / 6].thread
                        : witness[variable / 6].block)[variable % 3] = value;
  }
};

Formula translate(const Question &question, const EventGraph &graph, Values &values,
                  ClosedForms &forms, Terms &formulas);

} // namespace fencelint::analysis
