// Whether a float can be negative.

#pragma once

#include "checks/analysis/AnalysisContext.h"

namespace fencelint::analysis {

enum class Sign {
  Neutral, ///< A negative constant, such as a search for a maximum starts from.
  Never,
  Unknown, ///< It comes from code that is not followed.
  Either,  ///< It comes from the kernel's input or from a difference, and nothing bounds it.
};

Sign signOf(AnalysisContext &context, TermId number);

} // namespace fencelint::analysis
