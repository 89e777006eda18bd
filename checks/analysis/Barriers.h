// Whether barriers order a payload's threads with those of a signal in the same block.

#pragma once

#include "checks/analysis/Flow.h"
#include "checks/analysis/Threads.h"
#include "checks/ir/Polynomial.h"

namespace fencelint::analysis {

enum class Joined : uint8_t {
  No,
  Unknown,  ///< It hangs on a name, a mask or a condition that is known only at run time.
  Presumed, ///< Yes, if counts, votes, loops and a leader from run time are as they look.
  Yes,
};

/// Follows each thread of a block through the barriers that it runs. Of the two halves of a
/// meeting, the *near* one is on the payload's side and the *far* one on the signal's.
class Barriers {
public:
  Barriers(EventGraph &graph, Budget &budget, const Flow &flow, Values &values, Threads &threads,
           const Shapes &shapes)
      : graph(graph), budget(budget), flow(flow), values(values), threads(threads), shapes(shapes),
        polynomials(graph.terms) {}

  struct Query {
    EventId payload;
    EventId signal;
    Direction towardsSignal;
    ThreadScope scope; ///< Within which the payload's threads each have a signalling one.
    /// Takes a condition that the block agrees on to lead to a barrier, for a caller that has
    /// followed the paths itself.
    bool trustsBranches = false;
    bool staysInRound = false; ///< What a loop's next round does is too late.
  };

  /// Whether a barrier is for the whole block or more, and the signal's threads run that very one.
  bool isForAll(const Event &barrier, const Event &signal);
  /// For those of the payload's threads that run a barrier, by way of further ones too.
  Joined joinedAt(EventId barrier, const Query &query);
  /// For all of the payload's threads, by whichever barriers each runs.
  Joined joinedAnywhere(const Query &query);
  /// Those of the payload's threads that go on to the signal, or that are joined to one that does.
  ThreadSet orderedThreads(const Query &query, Joined least);
  /// Those of the payload's threads that the signal has to be ordered with.
  ThreadSet threadsOf(const Query &query);

private:
  /// A barrier's number, or a warp barrier's mask: a term that the block agrees on, plus a number.
  struct Name {
    unsigned warp;
    TermId base;
    int64_t offset;

    auto operator<=>(const Name &) const = default;
  };
  /// The threads that run one barrier instruction under one name.
  struct Group {
    Name name;
    ThreadSet threads;
  };
  /// By near half: the threads that are ordered with the signal if they run it.
  using Reach = std::map<EventId, ThreadSet>;

  const std::vector<EventId> &barriersOf(unsigned entry);
  const std::vector<Group> &groupsOf(const Event &barrier);
  Joined compare(const Name &a, const Name &b, const Event &barrier);
  unsigned roundOf(EventId barrier, const Group &group);
  Joined countsAll(const Event &barrier, const ThreadSet &coming, const Name &name);
  bool follows(const Event &event, const Event &own, const Event &others,
               llvm::function_ref<bool(TermId)> isTrusted = nullptr);
  bool goesRound(const Query &query) const;
  Joined meet(EventId near, const Group &nearGroup, EventId far, const Group &farGroup,
              const Event &signal);
  ThreadSet meeting(EventId near, EventId far, const ThreadSet &waiting, const Event &signal,
                    Joined least);
  Joined precedes(EventId first, EventId second, const Query &query, bool goesRound) const;
  const Reach &reachOf(ThreadScope scope, const Query &query, Joined least);
  ThreadSet joinedBy(EventId barrier, const Query &query, const ThreadSet &wanted, Joined least);

  Joined qualified(Joined answer, const Query &query);

  EventGraph &graph;
  Budget &budget;
  const Flow &flow;
  Values &values;
  Threads &threads;
  const Shapes &shapes;
  Polynomials polynomials;
  std::map<unsigned, std::vector<EventId>> byEntry;
  std::map<std::tuple<unsigned, TermId, TermId, TermId, ThreadScope>, std::vector<Group>> groups;
  std::map<std::pair<EventId, const Group *>, unsigned> rounds;
  std::map<std::tuple<EventId, Direction, ThreadScope, bool, bool, Joined>, Reach> reaches;
};

} // namespace fencelint::analysis
