#include "checks/handoff/HandOffSlice.h"

#include "llvm/ADT/Sequence.h"

namespace fencelint::handoff {
namespace {

using Kind = Event::Kind;
using ptx::Instruction;
using ptx::Order;

constexpr unsigned signalLocation = 0;

ptx::Scope scopeOf(const Event &event) {
  using enum ptx::Scope;
  constexpr ptx::Scope scopes[] = {Block, Block, Cluster, Device, System};
  return scopes[static_cast<unsigned>(event.scope)];
}

Order orderOf(bool acquires, bool releases) {
  if (acquires)
    return releases ? Order::AcqRel : Order::Acquire;
  return releases ? Order::Release : Order::Relaxed;
}

Instruction fenceFor(const Event &event) {
  return {.kind = Instruction::Kind::Fence,
          .order = event.isSequential ? Order::SeqCst : orderOf(event.acquires, event.releases),
          .scope = scopeOf(event)};
}

/// What an update computes has no bearing on order, so each is an exchange, unless it is idle.
Instruction accessFor(const Event &event, unsigned location, int64_t value) {
  bool writes = event.writes || event.isIdleUpdate;
  Instruction access{.kind = writes ? Instruction::Kind::Store : Instruction::Kind::Load,
                     .location = location,
                     .a = {.constant = event.writes ? value : 0}};
  if (!event.isStrong())
    return access;
  access.order = orderOf(event.acquires && event.reads, event.releases && writes);
  access.scope = scopeOf(event);
  if (event.reads && writes) {
    access.kind = Instruction::Kind::Atom;
    access.update = event.writes ? ptx::Update::Exchange : ptx::Update::Add;
  }
  return access;
}

/// One side of a slice, and the threads that run it.
struct Party {
  const ThreadSlice &threadSlice;
  unsigned firstAction;
  unsigned signal; ///< Indices into its actions.
  unsigned payload;
  unsigned signalThread = 0;
  unsigned payloadThread = 0;

  const Event &operator[](unsigned index) const { return threadSlice.actions[index].event; }
  bool joinsAt(unsigned index) const {
    return (*this)[index].kind == Kind::Barrier && threadSlice.apart &&
           (*this)[index].scope >= *threadSlice.apart;
  }
};

class Reducer {
public:
  Reducer(analysis::AnalysisContext &context, const HandOffSlice &slice)
      : context(context), slice(slice) {}

  Reduced reduce() {
    unsigned writes = slice.writer.actions.size();
    unsigned reads = slice.reader.actions.size();
    Party writer{slice.writer, 0, writes - 1, 0};
    Party reader{slice.reader, writes, 0, reads - 1};
    payloadLocation = writes == 1 || reads == 1 ? signalLocation : Reduced::payloadLocation;
    addThreads(writer, {});
    addThreads(reader, {.block = slice.span > ThreadScope::Block,
                        .cluster = slice.span > ThreadScope::Cluster,
                        .gpu = slice.span > ThreadScope::Device});
    for (const Party *party : {&writer, &reader})
      for (unsigned index = 0; index < party->threadSlice.actions.size(); ++index)
        add(*party, index);
    reduced.program.memory.resize(Reduced::payloadLocation + 1 + otherWords.size());
    return std::move(reduced);
  }

private:
  void addThreads(Party &party, const ptx::Thread &place) {
    std::vector<ptx::Thread> &threads = reduced.program.threads;
    party.signalThread = threads.size();
    threads.insert(threads.end(), party.threadSlice.apart ? 2 : 1, place);
    party.payloadThread = threads.size() - 1;
    reduced.actions.resize(threads.size());
  }

  void add(const Party &party, unsigned index) {
    const Event &event = party[index];
    if (event.kind == Kind::Barrier)
      addBarrier(party, index);
    else if (event.kind == Kind::Access)
      addAccess(party, index);
    else if (event.kind == Kind::Fence && (event.acquires || event.releases) &&
             (event.space == AddressSpace::Generic ||
              context.locations.of(party[party.payload]).isShared()))
      for (unsigned thread : threadsOf(party, index))
        addFence(thread, event, party.firstAction + index);
  }

  /// Within a block, the other side has to come to a barrier too: before it can see the signal, or
  /// after it has sent it. That is where appending puts it.
  void addBarrier(const Party &party, unsigned index) {
    bool isEveryones = slice.span <= ThreadScope::Block && party[index].isBlockBarrier();
    if (!isEveryones && !party.joinsAt(index))
      return;
    for (unsigned thread = 0; thread < reduced.actions.size(); ++thread) {
      bool isOwn = thread == party.signalThread || thread == party.payloadThread;
      if (isOwn || isEveryones)
        append(thread, {.kind = Instruction::Kind::BarrierSync, .a = {.constant = barriers}},
               isOwn ? std::optional(party.firstAction + index) : std::nullopt);
    }
    ++barriers;
  }

  void addFence(unsigned thread, const Event &event, unsigned action) {
    Instruction fence = fenceFor(event);
    const std::vector<Instruction> &code = reduced.program.threads[thread].code;
    if (code.empty() || code.back().kind != fence.kind || code.back().order != fence.order ||
        code.back().scope != fence.scope)
      append(thread, fence, action);
  }

  void addAccess(const Party &party, unsigned index) {
    const Event &event = party[index];
    unsigned action = party.firstAction + index;
    unsigned thread = threadsOf(party, index).front();
    Instruction access = accessFor(event, locationOf(party, index), Reduced::valueOf(action));
    ptx::Thread &runner = reduced.program.threads[thread];
    if (access.kind != Instruction::Kind::Store) {
      access.result = runner.registers.size();
      runner.registers.push_back(0);
      reduced.results[action] = {thread, access.result};
    }
    if (event.isSequential)
      addFence(thread, event, action);
    append(thread, access, action);
    // The model does not cover the read-only cache, whose line may be as old as the thread.
    if (event.mode == AccessMode::ReadOnlyCache) {
      std::rotate(runner.code.begin(), runner.code.end() - 1, runner.code.end());
      std::vector<std::optional<unsigned>> &actions = reduced.actions[thread];
      std::rotate(actions.begin(), actions.end() - 1, actions.end());
    }
  }

  unsigned locationOf(const Party &party, unsigned index) {
    if (index == party.payload)
      return payloadLocation;
    if (isSameWord(context, party[index], party[party.signal]))
      return signalLocation;
    auto word = llvm::find_if(
        otherWords, [&](const Event *other) { return isSameWord(context, *other, party[index]); });
    if (word == otherWords.end())
      word = otherWords.insert(word, &party[index]);
    return Reduced::payloadLocation + 1 + (word - otherWords.begin());
  }

  llvm::SmallVector<unsigned, 2> threadsOf(const Party &party, unsigned index) {
    if (index == party.signal || !party.threadSlice.apart)
      return {party.signalThread};
    if (index == party.payload)
      return {party.payloadThread};
    llvm::SmallVector<unsigned, 2> threads;
    if (alsoRuns(party, party.signal, index))
      threads.push_back(party.signalThread);
    if (alsoRuns(party, party.payload, index))
      threads.push_back(party.payloadThread);
    if (threads.empty())
      threads.push_back(isAcrossBarrier(party, party.payload, index) ? party.signalThread
                                                                     : party.payloadThread);
    return threads;
  }

  /// Whether the thread that runs one end of a side runs another of its actions.
  bool alsoRuns(const Party &party, unsigned end, unsigned index) {
    if (context.threads.barrierBetween(party[end], party[index]))
      return false;
    if (!isAcrossBarrier(party, end, index))
      return true;
    // There the path is another thread's, which may have taken other branches.
    analysis::Facts known = context.conditions.facts(party[end].guard);
    return llvm::all_of(context.conditions.facts(party[index].guard), [&](auto fact) {
      return !context.values.has(fact.first, analysis::Divergent) ||
             llvm::is_contained(known, fact);
    });
  }

  static bool isAcrossBarrier(const Party &party, unsigned a, unsigned b) {
    return llvm::any_of(llvm::seq(std::min(a, b), std::max(a, b)),
                        [&](unsigned index) { return party.joinsAt(index); });
  }

  void append(unsigned thread, const Instruction &instruction, std::optional<unsigned> action) {
    reduced.program.threads[thread].code.push_back(instruction);
    reduced.actions[thread].push_back(action);
  }

  analysis::AnalysisContext &context;
  const HandOffSlice &slice;
  Reduced reduced;
  unsigned payloadLocation = 0;
  std::vector<const Event *> otherWords;
  int64_t barriers = 0;
};

} // namespace

Reduced reduce(analysis::AnalysisContext &context, const HandOffSlice &slice) {
  return Reducer(context, slice).reduce();
}

} // namespace fencelint::handoff
