#include "checks/handoff/Verdicts.h"

#include "checks/ptx/Checker.h"

#include <map>

namespace fencelint::handoff {
namespace {

struct Verdict {
  std::optional<std::set<ptx::Outcome>> outcomes;
  std::map<ptx::Outcome, std::optional<ptx::Execution>> executions;
};

/// All that differs between reduced programs, which have no jumps and start from zeros.
std::vector<int64_t> keyOf(const ptx::Program &program) {
  std::vector<int64_t> key;
  auto add = [&](auto... parts) { (key.push_back(static_cast<int64_t>(parts)), ...); };
  add(program.memory.size());
  for (const ptx::Thread &thread : program.threads) {
    add(thread.block, thread.cluster, thread.gpu, thread.code.size());
    for (const ptx::Instruction &step : thread.code)
      add(step.kind, step.order, step.scope, step.update, step.location, step.result,
          step.a.constant);
  }
  return key;
}

Verdict &verdictOn(const ptx::Program &program) {
  thread_local std::map<std::vector<int64_t>, Verdict> verdicts;
  auto [entry, isNew] = verdicts.try_emplace(keyOf(program));
  if (isNew)
    entry->second.outcomes = llvm::expectedToOptional(ptx::allowedOutcomes(program));
  return entry->second;
}

} // namespace

const std::optional<std::set<ptx::Outcome>> &outcomesOf(const ptx::Program &program) {
  return verdictOn(program).outcomes;
}

const std::optional<ptx::Execution> &executionOf(const ptx::Program &program,
                                                 const ptx::Outcome &outcome) {
  auto [entry, isNew] = verdictOn(program).executions.try_emplace(outcome);
  auto isWanted = [&](const ptx::Outcome &other) { return other == outcome; };
  if (isNew)
    entry->second =
        llvm::expectedToOptional(ptx::findExecution(program, isWanted)).value_or(std::nullopt);
  return entry->second;
}

} // namespace fencelint::handoff
