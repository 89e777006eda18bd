// fencelint-missing-release: a signal that can be seen before the data that it announces.

#include "checks/rules/ordering/Repairs.h"
#include "checks/rules/ordering/Wording.h"

namespace fencelint::ordering::missingRelease {
namespace {

Wording word(const Fault &fault, const Event &) {
  return {fault.unjoined
              ? "this thread signals for others with no barrier after their accesses, so the "
                "signal can be seen before their data"
              : "this signal can be seen before the data that it announces: no release orders them",
          orderingAdvice(fault)};
}

constexpr FaultKind noRelease{missingReleaseCheck, FaultKind::Proof::HandOff, word, addOrdering};

} // namespace

void examine(Search &search, EventId access) {
  const SideFaults &found = search.judge(access, handoff::Side::Release);
  search.report(noRelease, found.missing ? found.missing : found.doubtful);
}

} // namespace fencelint::ordering::missingRelease
