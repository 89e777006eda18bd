// What lies between a payload and its signal thread by thread, where no one path shows it.

#pragma once

#include "checks/handoff/Signals.h"

namespace fencelint::handoff {

/// The first barrier for part of the block that may take the payload's threads nearer to the
/// signal's.
std::optional<EventId> partialBarrierFor(analysis::AnalysisContext &context,
                                         const analysis::Barriers::Query &query);

/// Whether the payload's threads run another signal or may be joined to one, which then answers for
/// it.
bool mayHaveOtherSignal(analysis::AnalysisContext &context, const Signals &signals,
                        const analysis::Barriers::Query &query);

/// Whether some thread has nothing on its way to the signal that `isFence` accepts: neither of its
/// own, nor of a thread that a barrier may join it to.
bool leavesThreadUnfenced(analysis::AnalysisContext &context,
                          const analysis::Barriers::Query &query,
                          llvm::function_ref<bool(EventId)> isFence);

} // namespace fencelint::handoff
