// Holds each unit's calls against the architectures that it is built for.

#pragma once

#include "rewriter/survey/Unit.h"

namespace fencelint {

/// Adds to the unit's faults what a parse for one architecture shows that architecture to lack.
void addUnsupported(Unit &unit, const Configuration &configuration, const PassResult &parse);

/// The configurations that read like a parsed one and lack something that it demands. Only their
/// own parse can tell, for a system header may stand in for what they lack.
std::vector<Configuration> configurationsInDoubt(const Unit &unit, const Configuration &parsed,
                                                 const PassResult &parse);

std::vector<unsigned> architectureNumbers(const Unit &unit);

} // namespace fencelint
