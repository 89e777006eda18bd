// Tells from the form of two offsets whether each thread, or each block, keeps to its own slice.

#pragma once

#include "checks/analysis/Locations.h"
#include "checks/analysis/Question.h"

namespace fencelint::analysis {

enum class Separation {
  None,
  Doubtful, ///< As presumed, but one access is shifted against the other, as in a stencil.
  /// It holds if a stride that is not known is as long as what lies within it, and if a ticket or a
  /// table gives each its own start.
  Presumed,
  Proven,
};

/// Reads an offset as a number whose digits are indices. Equal numbers have equal digits, so if
/// those name the thread or the block, two different ones cannot meet.
Separation separateSlices(const Question &question, EventGraph &graph, Values &values,
                          ClosedForms &forms, Locations &locations);

} // namespace fencelint::analysis
