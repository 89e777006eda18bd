#include "test/random/oracle/Explorer.h"

#include "test/random/oracle/Execution.h"

#include "llvm/ADT/Sequence.h"

namespace fencelint::oracle {
namespace {

using Kind = Action::Kind;

constexpr unsigned mostAccesses = 16;
constexpr size_t mostSteps = 150'000;

struct Runner {
  Thread thread;
  unsigned accesses = 0;
  /// If its read has been put off: the first event that it may read from.
  int firstSource = initialWrite;
  bool isAtBarrier = false;
};

struct Barrier {
  int64_t arrivals = 0;
  Events past = 0;
};

struct State {
  Execution execution;
  std::vector<Runner> runners;
  std::map<std::pair<unsigned, int64_t>, Barrier> barriers; ///< By block and number.
};

/// Always runs the first thread that can go on. A read takes each write that is there, or waits for
/// one that is yet to come, so that each execution is met once.
class Explorer {
public:
  explicit Explorer(llvm::ArrayRef<Placement> placements) : placements(placements) {}

  void explore(State state) {
    behaviour.isTooLarge |= ++steps > mostSteps || state.execution.all().size() == mostEvents;
    if (behaviour.isTooLarge || !unknown.empty())
      return;
    while (openBarrier(state)) {
    }
    for (unsigned thread = 0; thread < state.runners.size(); ++thread)
      if (canRun(state, thread))
        return run(std::move(state), thread);
    finish(state);
  }

  Behaviour behaviour;
  std::string unknown;

private:
  /// The first of its block's threads.
  unsigned blockOf(unsigned thread) const {
    return llvm::find_if(
               placements,
               [&](const Placement &other) { return other.sharesBlockWith(placements[thread]); }) -
           placements.begin();
  }

  Action actionOf(const State &state, unsigned thread) const {
    Action action = state.runners[thread].thread.next();
    if (action.address >= sharedBase)
      action.address += int64_t{blockOf(thread)} << 32;
    return action;
  }

  std::vector<int> sourcesFor(const State &state, unsigned thread) const {
    std::vector<int> sources;
    int64_t address = actionOf(state, thread).address;
    for (int write = state.runners[thread].firstSource;
         write < static_cast<int>(state.execution.all().size()); ++write)
      if (write == initialWrite || (state.execution.all()[write].writes &&
                                    state.execution.all()[write].action.address == address))
        sources.push_back(write);
    return sources;
  }

  bool canRun(const State &state, unsigned thread) const {
    const Runner &runner = state.runners[thread];
    Kind kind = runner.thread.next().kind;
    return kind != Kind::Exit && kind != Kind::Spin && !runner.isAtBarrier &&
           runner.accesses <= mostAccesses &&
           (runner.firstSource == initialWrite || !sourcesFor(state, thread).empty());
  }

  /// Threads that have left count as having arrived, but order nothing.
  bool openBarrier(State &state) const {
    auto threads = llvm::seq<unsigned>(state.runners.size());
    for (unsigned waiter : threads) {
      if (!state.runners[waiter].isAtBarrier)
        continue;
      Action action = state.runners[waiter].thread.next();
      Barrier &barrier = state.barriers[{blockOf(waiter), action.address}];
      int64_t staying = llvm::count_if(threads, [&](unsigned thread) {
        return blockOf(thread) == blockOf(waiter) &&
               state.runners[thread].thread.next().kind != Kind::Exit;
      });
      if (barrier.arrivals < (action.value > 0 ? action.value : staying))
        continue;
      for (auto [thread, runner] : llvm::enumerate(state.runners))
        if (runner.isAtBarrier && blockOf(thread) == blockOf(waiter) &&
            runner.thread.next().address == action.address) {
          runner.isAtBarrier = false;
          runner.thread.complete(0, /*hasEffect=*/true);
          state.execution.synchronise(thread, barrier.past);
        }
      barrier = {};
      return true;
    }
    return false;
  }

  void perform(const State &from, const Event &event) {
    Execution execution = from.execution;
    // A store of what is there already tells nobody anything.
    int64_t old = event.reads ? execution.valueOf(event.source)
                              : execution.finalValueAt(event.action.address);
    if (!execution.add(event))
      return;
    State state{std::move(execution), from.runners, from.barriers};
    Runner &runner = state.runners[event.thread];
    runner.thread.complete(old, event.writes && event.written != old);
    runner.accesses += event.reads || event.writes ? 1 : 0;
    runner.firstSource = initialWrite;
    explore(std::move(state));
  }

  void run(State state, unsigned thread) {
    Runner &runner = state.runners[thread];
    Action action = actionOf(state, thread);
    if (action.kind == Kind::Unsupported) {
      unknown = runner.thread.instruction().opcode;
    } else if (action.kind == Kind::Fence) {
      perform(state, {action, thread});
    } else if (action.kind == Kind::Store) {
      for (unsigned position : llvm::seq<unsigned>(sourcesFor(state, thread).size()))
        perform(state, {action, thread, false, true, initialWrite, action.value, position});
    } else if (action.kind == Kind::Load || action.kind == Kind::Update) {
      for (int source : sourcesFor(state, thread)) {
        std::optional<int64_t> written = action.kind == Kind::Update
                                             ? runner.thread.update(state.execution.valueOf(source))
                                             : std::nullopt;
        perform(state, {action, thread, true, written.has_value(), source, written.value_or(0)});
      }
      runner.firstSource = static_cast<int>(state.execution.all().size());
      explore(std::move(state));
    } else {
      Barrier &barrier = state.barriers[{blockOf(thread), action.address}];
      ++barrier.arrivals;
      barrier.past |= state.execution.pastOf(thread);
      runner.isAtBarrier = action.kind == Kind::Barrier;
      if (!runner.isAtBarrier)
        runner.thread.complete(0, /*hasEffect=*/true);
      explore(std::move(state));
    }
  }

  /// Whether a thread's last round read only values that nothing will replace.
  static bool spinsForEver(const State &state, unsigned thread) {
    unsigned left = state.runners[thread].thread.lengthOfRound();
    for (const Event &event : llvm::reverse(state.execution.all())) {
      if (event.thread != thread || left == 0)
        continue;
      --left;
      if (event.reads && state.execution.valueOf(event.source) !=
                             state.execution.finalValueAt(event.action.address))
        return false;
    }
    return true;
  }

  void finish(const State &state) {
    bool hasEnded = true;
    bool isStuck = true;
    for (auto [thread, runner] : llvm::enumerate(state.runners)) {
      if (runner.firstSource != initialWrite)
        return;
      Kind kind = runner.thread.next().kind;
      hasEnded &= kind == Kind::Exit;
      isStuck &= kind == Kind::Exit || runner.isAtBarrier ||
                 (kind == Kind::Spin && spinsForEver(state, thread));
    }
    Execution::Verdict verdict = state.execution.judge();
    if (!verdict.isAllowed)
      return;
    behaviour.hasRace |= verdict.hasRace;
    behaviour.mayHang |= isStuck && !hasEnded;
    if (!hasEnded)
      return;
    Outcome outcome;
    for (const Event &event : state.execution.all())
      if (event.writes && event.action.address < sharedBase)
        if (int64_t value = state.execution.finalValueAt(event.action.address))
          outcome[event.action.address] = value;
    behaviour.outcomes.insert(std::move(outcome));
  }

  llvm::ArrayRef<Placement> placements;
  size_t steps = 0;
};

} // namespace

llvm::Expected<Behaviour> explore(llvm::ArrayRef<Placement> placements) {
  State start{Execution(placements)};
  for (const Placement &placement : placements)
    start.runners.push_back({Thread(placement)});
  Explorer explorer(placements);
  explorer.explore(std::move(start));
  if (!explorer.unknown.empty())
    return llvm::createStringError("the oracle does not know the instruction " + explorer.unknown);
  return std::move(explorer.behaviour);
}

} // namespace fencelint::oracle
