// Parses a project, and merges what its units have found.

#pragma once

#include "rewriter/survey/InactiveBranches.h"

namespace fencelint {

struct Failure {
  std::string file;              ///< What could not be analysed.
  std::vector<PassError> errors; ///< Never empty.
};

/// Every legacy name in the scope's text, as all units and configurations together see it.
struct Survey {
  std::vector<Unit> units;
  edit::Sites sites;
  std::vector<Finding> faults;        ///< Of ordering, and operations that a target lacks.
  std::vector<Finding> remarks;       ///< Why fences and atomics are not tightened.
  std::vector<Failure> failures;      ///< One for each file, sorted.
  std::vector<PassedOver> passedOver; ///< Sorted.
  DeviceTemplates uninstantiated;
  std::vector<InactiveBranch> inactive; ///< Empty if no check looks at kernels.

  /// Whether there was nothing at all to look at.
  bool isEmpty() const;
};

/// The files whose findings may be missing, because something could not be analysed.
std::set<std::string> filesInDoubt(const Survey &survey);

/// With `despiteErrors`, what Clang understood of a unit that does not parse is trusted.
Survey surveyProject(const Project &project, bool despiteErrors);

} // namespace fencelint
