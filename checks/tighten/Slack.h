#pragma once

#include "checks/tighten/Cycles.h"

namespace fencelint {

/// Why something stays as strong as it is.
enum class Doubt {
  None,
  TooLarge,
  Faulty,
  UnseenCaller,
  UnseenCode,
  Conditional,
  WideScope,
  Cycle,
  SequenceLock,
  AcrossBarrier,
  UnseenPartner,
  NoPurpose,
  NotProved,
  NotEditable,
};

/// The least that one copy of a fence or of an atomic needs.
struct Need {
  Doubt doubt = Doubt::None;
  std::vector<EventId> evidence; ///< For the doubt, or else the signals that it serves.

  bool acquires = false;
  bool releases = false;
  ThreadScope scope = ThreadScope::System;
  /// For a fence: the atomic beside it that could take its order.
  std::optional<EventId> foldsInto;
  /// For a read-modify-write: a store or a load would do.
  bool isOneWay = false;
};

/// What the analysis has to be told about the source.
struct SourceFacts {
  llvm::DenseSet<EventId> discarded;
  /// The fences and atomics whose surroundings are not all in sight.
  std::map<EventId, Doubt> doubts;
  std::set<unsigned> faultyEntries;
  /// What `cudaMalloc` gives may be exported, or be managed memory in another configuration.
  bool mayShareAllocations = false;
};

/// Works out how much of its order and scope each fence and atomic could do without.
class Slack {
public:
  static std::map<EventId, Need> measure(EventGraph &graph, const SourceFacts &facts);

private:
  /// The strong accesses that a fence orders on one side, and that nothing else does.
  struct Service {
    std::vector<EventId> accesses;
    std::vector<EventId> acrossBarrier; ///< Those that another thread may run.
  };

  Slack(EventGraph &graph, const SourceFacts &facts);

  // Slack.cpp
  Doubt doubtAbout(EventId event);

  // FenceSlack.cpp
  Service serviceOf(EventId fence, Direction direction);
  std::vector<std::pair<EventId, bool>> uncovered(EventId fence, Direction direction,
                                                  bool inShared);
  bool matters(EventId fence, EventId access, Direction direction);
  bool isComplete(EventId access);
  bool followsGlobalWrite(EventId event);
  void noteAccessesAcrossBarriers();
  Need needOfFence(EventId fence);
  Doubt doubtAboutService(EventId fence, Direction direction, Need &need);
  std::vector<EventId> neighbours(EventId event, Direction direction, bool passBarriers);
  bool isCovered(EventId fence);
  bool staysInBlock(EventId fence);
  std::optional<EventId> foldTarget(EventId fence, const Need &need);

  // AccessSlack.cpp
  Need needOfAccess(EventId access);
  void setOrder(EventId access, Need &need);
  bool mayAnnounce(EventId tally);
  bool isOnOneDevice(EventId access);

  // Confirmation.cpp
  void confirm(std::map<EventId, Need> &needs);

  const SourceFacts &facts;
  Model model;
  Signals signals;
  SignalWords words;
  std::map<EventId, Cycle> cycles;
  std::map<std::pair<EventId, Direction>, Service> services;
  /// The accesses whose word is ordered only by the total order of seq_cst fences.
  std::set<EventId> leanOnTotalOrder;
  std::set<EventId> racesWithPlain;
  std::set<unsigned> opaqueEntries;
};

} // namespace fencelint
