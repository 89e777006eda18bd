#include "checks/ptx/Checker.h"

#include "checks/ptx/Axioms.h"

#include "llvm/ADT/STLExtras.h"

namespace fencelint::ptx {
namespace {

/// What is asked of a search, and how much further it may go.
struct Query {
  llvm::function_ref<bool(const Outcome &)> isWanted;
  llvm::function_ref<void(Execution)> report;
  bool stopsAtFirst;
  int64_t workLeft;
  bool isAnswered = false;

  bool spend(unsigned work = 1) {
    if (isAnswered)
      return false;
    workLeft -= work;
    return workLeft >= 0;
  }
};

/// Chooses a source for each read, then an order for each morally strong pair of writes and of
/// `fence.sc`, and turns back as soon as an axiom or an assumption of a trace breaks.
class Search {
public:
  Search(const Run &run, Query &query) : run(run), query(query) {
    outcome.memory = run.program.memory;
    for (const Trace *trace : run.traces)
      outcome.registers.emplace_back(trace->registers.size());
  }

  void chooseSources(const Candidate &candidate, EventSet known) {
    EventSet open = run.reads & ~candidate.sourced;
    if (!open) {
      if (!comesFromThinAir(run, candidate))
        start(candidate);
      return;
    }
    unsigned read = nextRead(candidate, open);
    trySource(candidate, known, read, firstValue);
    for (unsigned write : Members{run.writes & run.sameLocation[read] & ~candidate.base[read]})
      trySource(candidate, known, read, write);
  }

private:
  /// Prefers a read that a chosen source waits for, since values are what cuts the search short.
  unsigned nextRead(const Candidate &candidate, EventSet open) const {
    for (unsigned read : Members{candidate.sourced})
      if (candidate.source[read] != firstValue)
        if (EventSet awaited = inputsOf(candidate.source[read]) & open)
          return *Members{awaited};
    EventSet ofUpdates = open & (run.updates >> 1);
    return *Members{ofUpdates ? ofUpdates : open};
  }

  void trySource(Candidate candidate, EventSet known, unsigned read, unsigned source) {
    candidate.sourced |= only(read);
    candidate.source[read] = source;
    if (!query.spend())
      return;
    known = learnResults(candidate, known);
    if (keepsAssumptions(known) && deriveAndCheck(run, candidate))
      chooseSources(candidate, known);
  }

  EventSet inputsOf(unsigned write) const {
    return run.events[write].traced->written.reads << run.events[write].threadStart;
  }

  int64_t valueOf(unsigned write) const {
    return run.events[write].traced->written.evaluate(&results[run.events[write].threadStart]);
  }

  /// Returns the reads whose results are now known.
  EventSet learnResults(const Candidate &candidate, EventSet known) {
    for (EventSet before = ~known; known != before;) {
      before = known;
      for (unsigned read : Members{candidate.sourced & ~before}) {
        unsigned source = candidate.source[read];
        if (source != firstValue && (inputsOf(source) & ~known))
          continue;
        results[read] = source == firstValue
                            ? run.program.memory[run.events[read].instruction->location]
                            : valueOf(source);
        known |= only(read);
      }
    }
    return known;
  }

  bool keepsAssumptions(EventSet known) const {
    for (auto [trace, start] : llvm::zip(run.traces, run.threadStarts))
      for (const auto &[difference, isZero] : trace->assumptions)
        if (!((difference.reads << start) & ~known) &&
            (difference.evaluate(&results[start]) == 0) != isZero)
          return false;
    return true;
  }

  void start(Candidate candidate) {
    for (auto [trace, start, values] : llvm::zip(run.traces, run.threadStarts, outcome.registers))
      for (auto [sum, value] : llvm::zip(trace->registers, values))
        value = sum.evaluate(results.data() + start);
    if (run.reads || deriveAndCheck(run, candidate))
      chooseOrders(candidate);
  }

  void chooseOrders(const Candidate &candidate) {
    // More order only takes final values away.
    if (!findWantedOutcome(candidate, 0, [] { return true; }))
      return;
    for (unsigned write : Members{run.writes})
      if (orderAgainst(candidate, &Candidate::coherence, write,
                       run.writes & run.sameLocation[write]))
        return;
    for (unsigned fence : Members{run.scFences})
      if (orderAgainst(candidate, &Candidate::base, fence, run.scFences))
        return;
    findWantedOutcome(candidate, 0, [&] {
      query.report(execution(candidate));
      return query.isAnswered = query.stopsAtFirst;
    });
  }

  /// Tries both orders of `event` and one of `peers`. False if it is ordered against them all.
  bool orderAgainst(const Candidate &candidate, Relation Candidate::*order, unsigned event,
                    EventSet peers) {
    EventSet open = peers & run.morallyStrong[event] & ~(candidate.*order)[event] & ~only(event);
    for (unsigned peer : Members{open}) {
      if (has((candidate.*order)[peer], event))
        continue;
      for (auto [first, second] : {std::pair{event, peer}, std::pair{peer, event}}) {
        Candidate next = candidate;
        if (query.spend() && addToOrder(next.*order, run.all, first, second) &&
            deriveAndCheck(run, next))
          chooseOrders(next);
      }
      return true;
    }
    return false;
  }

  /// Sets `outcome` to each wanted one in turn, until `isEnough`. A location ends with any write
  /// that no other comes after.
  bool findWantedOutcome(const Candidate &candidate, unsigned location,
                         llvm::function_ref<bool()> isEnough) {
    while (location < run.writesTo.size() && !run.writesTo[location])
      ++location;
    if (location == run.writesTo.size())
      return query.spend() && query.isWanted(outcome) && isEnough();
    llvm::SmallVector<int64_t> tried;
    for (unsigned write : Members{run.writesTo[location]}) {
      if (candidate.coherence[write] || llvm::is_contained(tried, valueOf(write)))
        continue;
      tried.push_back(outcome.memory[location] = valueOf(write));
      if (query.workLeft >= 0 && findWantedOutcome(candidate, location + 1, isEnough))
        return true;
    }
    return false;
  }

  Execution execution(const Candidate &candidate) const {
    auto stepOf = [&](unsigned event) -> unsigned {
      return std::popcount(~run.updates & (only(event) | (only(event) - 1))) - 1;
    };
    Execution execution{.outcome = outcome};
    for (unsigned event : Members{run.all}) {
      if (!has(run.updates, event))
        execution.steps.push_back(
            {run.events[event].thread, run.events[event].traced->instruction});
      Step &step = execution.steps.back();
      if (has(run.writes, event))
        step.written = valueOf(event);
      if (has(run.reads, event))
        step.read = results[event];
      if (has(run.reads, event) && candidate.source[event] != firstValue)
        step.source = stepOf(candidate.source[event]);
    }
    return execution;
  }

  const Run &run;
  Query &query;
  std::array<int64_t, maxEvents> results{}; ///< Of the reads.
  Outcome outcome;
};

bool isWellFormed(const Program &program, const Thread &thread, const Instruction &instruction) {
  using enum Instruction::Kind;
  auto exists = [&](std::optional<unsigned> reg) { return !reg || *reg < thread.registers.size(); };
  auto isOneOf = [&](std::initializer_list<Instruction::Kind> kinds) {
    return llvm::is_contained(kinds, instruction.kind);
  };
  return exists(instruction.a.reg) && exists(instruction.b.reg) &&
         (!isOneOf({Load, Atom, Add}) || exists(instruction.result)) &&
         (!isOneOf({Load, Store, Atom, Red}) || instruction.location < program.memory.size()) &&
         (!isOneOf({JumpIfEqual, JumpIfNotEqual}) || instruction.target <= thread.code.size()) &&
         (!isOneOf({BarrierSync, BarrierArrive}) || !instruction.a.reg);
}

using TracesByThread = std::vector<std::vector<Trace>>;

llvm::Expected<TracesByThread> traceThreads(const Program &program, unsigned retries) {
  TracesByThread byThread;
  size_t longestRun = 0;
  for (const Thread &thread : program.threads) {
    for (const Instruction &instruction : thread.code)
      if (!isWellFormed(program, thread, instruction))
        return llvm::createStringError("an instruction has an operand that the program lacks");
    if (llvm::Error error = tracesOf(thread, retries).moveInto(byThread.emplace_back()))
      return error;
    size_t longest = 0;
    for (const Trace &trace : byThread.back())
      longest = std::max(longest, trace.events.size());
    longestRun += longest;
  }
  if (longestRun > maxEvents)
    return tooLarge("a run has more than " + llvm::Twine(maxEvents) +
                    " reads, writes, fences and barriers");
  return byThread;
}

void chooseTraces(const Program &program, const TracesByThread &byThread,
                  llvm::SmallVectorImpl<const Trace *> &chosen, Query &query) {
  if (chosen.size() == byThread.size()) {
    Run run(program, chosen);
    if (auto candidate = emptyCandidate(run); query.spend(run.events.size()) && candidate)
      Search(run, query).chooseSources(*candidate, 0);
    return;
  }
  for (const Trace &trace : byThread[chosen.size()]) {
    if (!query.spend())
      return;
    chosen.push_back(&trace);
    chooseTraces(program, byThread, chosen, query);
    chosen.pop_back();
  }
}

llvm::Error answer(const Program &program, unsigned retries, Query query) {
  llvm::Expected<TracesByThread> byThread = traceThreads(program, retries);
  if (!byThread)
    return byThread.takeError();
  llvm::SmallVector<const Trace *> chosen;
  chooseTraces(program, *byThread, chosen, query);
  if (query.workLeft < 0)
    return tooLarge("there are too many executions");
  return llvm::Error::success();
}

} // namespace

llvm::Expected<std::set<Outcome>> allowedOutcomes(const Program &program, Bounds bounds) {
  std::set<Outcome> outcomes;
  auto isNew = [&](const Outcome &outcome) { return !outcomes.contains(outcome); };
  auto keep = [&](Execution execution) { outcomes.insert(std::move(execution.outcome)); };
  if (llvm::Error error = answer(program, bounds.retries, {isNew, keep, false, bounds.work}))
    return error;
  return outcomes;
}

llvm::Expected<std::optional<Execution>>
findExecution(const Program &program, llvm::function_ref<bool(const Outcome &)> isWanted,
              Bounds bounds) {
  std::optional<Execution> found;
  auto keep = [&](Execution execution) { found = std::move(execution); };
  if (llvm::Error error = answer(program, bounds.retries, {isWanted, keep, true, bounds.work}))
    return error;
  return found;
}

} // namespace fencelint::ptx
