#include "checks/rules/ordering/Scenario.h"

#include "checks/handoff/Verdicts.h"

namespace fencelint::ordering {
namespace {

using Harm = Scenario::Harm;

/// A slice as a program, with the numbers of the actions at its four ends.
struct Trial {
  Trial(analysis::AnalysisContext &context, const handoff::HandOffSlice &slice, Harm harm)
      : slice(slice), harm(harm), reduced(reduce(context, slice)),
        send(slice.writer.actions.size() - 1), receive(send + 1),
        last(send + slice.reader.actions.size()) {}

  const handoff::Action &operator[](unsigned action) const {
    return action < receive ? slice.writer.actions[action] : slice.reader.actions[action - receive];
  }

  bool isBad(const ptx::Outcome &outcome) const {
    auto reads = [&](unsigned action, int64_t value) {
      auto result = reduced.results.find(action);
      return result != reduced.results.end() &&
             outcome.registers[result->second.thread][result->second.index] == value;
    };
    if (harm == Harm::LostUpdate)
      return reads(send, 0) && reads(receive, 0);
    if (!reads(receive, handoff::Reduced::valueOf(send)))
      return false;
    if (!(*this)[first].event.writes)
      return reads(first, handoff::Reduced::valueOf(last));
    return reduced.results.contains(last) ? reads(last, 0)
                                          : outcome.memory[handoff::Reduced::payloadLocation] ==
                                                handoff::Reduced::valueOf(first);
  }

  /// Null if there is none, or if the program is too large.
  const ptx::Outcome *badOutcome() const {
    const auto &outcomes = handoff::outcomesOf(reduced.program);
    if (!outcomes)
      return nullptr;
    auto bad = llvm::find_if(*outcomes, [&](const ptx::Outcome &one) { return isBad(one); });
    return bad == outcomes->end() ? nullptr : &*bad;
  }

  const handoff::HandOffSlice &slice;
  Harm harm;
  handoff::Reduced reduced;
  unsigned first = 0;
  unsigned send;
  unsigned receive;
  unsigned last;
};

std::string describeOrdering(const Event &event) {
  if (event.kind == Event::Kind::Barrier)
    return event.scope == ThreadScope::Warp ? "waits for its warp" : "waits for its block";
  constexpr const char *reaches[] = {"its block", "its block", "its cluster", "its GPU", "all"};
  const char *verb = event.acquires == event.releases ? "fences"
                     : event.acquires                 ? "acquires"
                                                      : "releases";
  return std::string(verb) + " for " + reaches[static_cast<unsigned>(event.scope)];
}

std::string describeHandOff(const Trial &trial, unsigned action, const ptx::Step &step) {
  if (action == trial.send)
    return trial.slice.writer.apart ? "a thread of the same block signals" : "signals";
  if (action == trial.receive)
    return "sees the signal";
  if (action == trial.first)
    return step.written ? "writes the new value" : "reads a value from after the signal";
  if (action != trial.last)
    return !step.written ? "reads" : step.read ? "updates" : "writes";
  std::string who = trial.slice.reader.apart ? "a thread of the same block " : "";
  if (!trial[trial.first].event.writes)
    return who + "writes that value";
  return who + (step.read ? "reads the old value" : "writes, but is overwritten");
}

std::string describe(const Trial &trial, unsigned action, const ptx::Step &step) {
  if (trial[action].event.kind != Event::Kind::Access)
    return describeOrdering(trial[action].event);
  if (trial.harm == Harm::StalePayload)
    return describeHandOff(trial, action, step);
  if (trial.harm == Harm::LostUpdate)
    return action == trial.send ? "updates the old value"
                                : "updates the old value too: one is lost";
  if (action == trial.send)
    return "writes the new value";
  return step.read == 0 ? "then reads the old value" : "reads the new value";
}

} // namespace

Reach reachOf(analysis::AnalysisContext &context, const handoff::HandOffSlice &slice, Harm harm) {
  Trial trial(context, slice, harm);
  if (!handoff::outcomesOf(trial.reduced.program))
    return Reach::TooLarge;
  return trial.badOutcome() ? Reach::Reachable : Reach::Unreachable;
}

std::vector<TraceStep> traceOf(analysis::AnalysisContext &context,
                               const handoff::HandOffSlice &slice, Harm harm) {
  Trial trial(context, slice, harm);
  const ptx::Outcome *outcome = trial.badOutcome();
  if (!outcome)
    return {};
  const std::optional<ptx::Execution> &execution =
      handoff::executionOf(trial.reduced.program, *outcome);
  if (!execution)
    return {};
  // An action may be several threads' steps, or a fence and then an access.
  std::map<unsigned, const ptx::Step *> steps;
  for (const ptx::Step &step : execution->steps)
    if (std::optional<unsigned> action = trial.reduced.actions[step.thread][step.instruction])
      steps[*action] = &step;
  std::vector<TraceStep> trace;
  trace.reserve(steps.size());
  for (auto [action, step] : steps)
    trace.push_back(
        {action >= trial.receive, trial[action].origin, describe(trial, action, *step)});
  return trace;
}

} // namespace fencelint::ordering
