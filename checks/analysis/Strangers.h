// Finds who else may use a word, under a name that is not known to be the word's.

#pragma once

#include "checks/analysis/AnalysisContext.h"

namespace fencelint::analysis {

/// An edit to a word's protocol is proved only for the users that it knows of.
class Strangers {
public:
  explicit Strangers(AnalysisContext &context);

  /// A strong access of the same size that is no known alias and may yet be to the word, or code
  /// out of sight in a kernel that may run beside it.
  std::optional<EventId> findTo(EventId access);

private:
  struct Kernel {
    std::vector<EventId> strong;
    std::optional<EventId> unknown;
  };

  bool isInStream(unsigned entry) const;
  bool mayBeOneWord(EventId a, EventId b);

  AnalysisContext &context;
  std::vector<Kernel> kernels; ///< By entry point.
  std::vector<unsigned> launched;
  std::vector<unsigned> inStreams; ///< Those that may run beside any other.
};

} // namespace fencelint::analysis
