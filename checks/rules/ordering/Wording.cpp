#include "checks/rules/ordering/Wording.h"

#include "checks/core/CheckNames.h"

#include "llvm/Support/FormatVariadic.h"

namespace fencelint::ordering {
namespace {

using Kind = Fault::Kind;

llvm::StringRef sharers(ThreadScope scope) {
  return scope == ThreadScope::System ? "the host or another GPU" : "other blocks";
}

std::string orderingAdvice(const Fault &fault, bool release) {
  std::string fence =
      llvm::formatv("{0} at {1} scope", release ? "release" : "acquire", scopeName(fault.scope));
  std::string barrier = llvm::formatv("put {0}() where all threads pass, {1} the signal",
                                      barrierName(fault.barrier), release ? "before" : "after");
  if (!fault.unjoined)
    return fence + (release ? ", after the data and no later than the signal"
                            : ", with the signal or after it, and before the data");
  return fault.unfenced ? barrier + ", and " + fence : barrier;
}

Wording wordRelease(const Fault &fault) {
  return {missingReleaseCheck,
          fault.unjoined
              ? "this thread signals for others with no barrier after their accesses, so the "
                "signal can be seen before their data"
              : "this signal can be seen before the data that it announces: no release orders them",
          {},
          orderingAdvice(fault, true)};
}

Wording wordAcquire(const Fault &fault, const Event &signal) {
  Wording wording{missingAcquireCheck,
                  "data used after this signal can be stale: no acquire follows the signal",
                  {},
                  orderingAdvice(fault, false)};
  if (fault.unjoined)
    wording.message = "only some threads read this signal, and no barrier passes it on before the "
                      "others use the data, which can be stale";
  else if (signal.writes && fault.waitLoop < 0)
    wording.message += "; a fence before it publishes this thread's writes, but does not refresh "
                       "what it reads";
  return wording;
}

Wording headline(const Fault &fault, const Event &event) {
  std::string atomically =
      llvm::formatv(" through an atomic_ref of {0} scope", scopeName(fault.scope));
  std::string widen = llvm::formatv("use {0} scope", scopeName(fault.scope));
  switch (fault.kind) {
  case Kind::MissingRelease:
    return wordRelease(fault);
  case Kind::MissingAcquire:
    return wordAcquire(fault, event);
  case Kind::ReadOnlyPayload:
    return {missingAcquireCheck,
            "data used after this signal can be stale: it is read through the read-only cache, "
            "which no fence refreshes",
            {},
            "read it with an ordinary load, without __ldg or __restrict__"};
  case Kind::NarrowFence:
    return {narrowScopeCheck,
            llvm::formatv("this signal is shared with {0}, which its fence does not span, so they "
                          "can see stale data",
                          sharers(fault.scope)),
            {},
            widen};
  case Kind::NarrowAtomic:
    return {narrowScopeCheck,
            llvm::formatv("this atomic has {0} scope, but its word is shared with {1}, so updates "
                          "can be lost or go unseen",
                          scopeName(event.scope), sharers(fault.scope)),
            {},
            widen};
  case Kind::PlainPoll:
    return {plainAccessCheck,
            "this loop polls with an ordinary load, so it may never see another thread's write",
            {},
            "load it" + atomically};
  case Kind::PlainSignal:
    return {plainAccessCheck,
            "another thread waits for this ordinary store, which may be delayed, moved or dropped",
            {},
            "store it" + atomically};
  case Kind::PlainRead:
    return {plainAccessCheck,
            "this ordinary load races with atomic updates of the same word",
            {},
            "load it" + atomically};
  case Kind::FloatRetry:
    return {casLoopCheck,
            "this compare-and-swap is retried by comparing floats, so it never ends on NaN and can "
            "lose an update on a signed zero",
            {},
            "compare bits, or go by the flag that compare_exchange_strong returns"};
  case Kind::WrongRetry:
    return {casLoopCheck,
            "the result of this compare-and-swap is not compared with the value it expected, so "
            "an update can be repeated or lost",
            {},
            "compare with the expected value, or go by the flag that compare_exchange_strong "
            "returns"};
  }
  llvm_unreachable("unknown fault");
}

} // namespace

llvm::StringRef barrierName(ThreadScope scope) {
  return scope == ThreadScope::Warp ? "__syncwarp" : "__syncthreads";
}

llvm::StringRef whyWithheld(RepairVerdict verdict) {
  if (verdict == RepairVerdict::TooLarge)
    return "no repair is offered: the hand-off is too large to check against the memory model";
  return verdict == RepairVerdict::StillBad
             ? "no repair is offered: the memory model allows the bad outcome even with it"
             : "no repair is offered: the memory model shows no bad outcome to check it by";
}

Wording word(const Fault &fault, const EventGraph &graph) {
  Wording wording = headline(fault, graph.events[fault.event]);
  if (fault.before)
    wording.evidence.emplace_back(*fault.before, graph.events[*fault.before].writes
                                                     ? "one thread writes the data here"
                                                     : "one thread reads the data here");
  if (fault.after)
    wording.evidence.emplace_back(*fault.after, graph.events[*fault.after].reads
                                                    ? "another reads it here"
                                                    : "another overwrites it here");
  if (fault.partner && *fault.partner != fault.event) {
    bool isWriter = fault.kind == Kind::MissingRelease || fault.kind == Kind::PlainSignal ||
                    !graph.events[*fault.partner].writes;
    wording.evidence.emplace_back(*fault.partner,
                                  isWriter ? "the word is read here" : "the word is written here");
  }
  for (EventId fence : fault.narrowFences)
    wording.evidence.emplace_back(
        fence, llvm::formatv("this fence has {0} scope", scopeName(graph.events[fence].scope)));
  return wording;
}

} // namespace fencelint::ordering
