// The least order and scope that each fence and atomic needs, or the reason to keep it.

#pragma once

#include "checks/core/MemoryOrder.h"
#include "checks/rules/tighten/Cycles.h"

namespace fencelint::tighten {

/// Why something stays as strong as it is.
enum class KeepReason {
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
struct RequiredOrdering {
  KeepReason keepReason = KeepReason::None;
  std::vector<EventId> evidence; ///< For the doubt, or else the signals that it serves.

  bool acquires = false;
  bool releases = false;
  ThreadScope scope = ThreadScope::System;
  /// For a fence: the atomic beside it that could take its order.
  std::optional<EventId> foldsInto;
  /// For a read-modify-write: a store or a load would do.
  bool isOneWay = false;

  MemoryOrder order() const { return orderThat(acquires, releases); }
};

/// What the analysis has to be told about the source.
struct SourceFacts {
  llvm::DenseSet<EventId> discarded;
  /// The fences and atomics whose surroundings are not all in sight.
  std::map<EventId, KeepReason> keepReasons;
  std::set<unsigned> faultyEntries;
  /// What `cudaMalloc` gives may be exported, or be managed memory in another configuration.
  bool mayShareAllocations = false;
};

/// Works out how much of its order and scope each fence and atomic could do without.
class TighteningAnalysis {
public:
  static std::map<EventId, RequiredOrdering> measure(analysis::AnalysisContext &context,
                                                     const SourceFacts &facts);

private:
  /// The strong accesses that a fence orders on one side, and that nothing else does.
  struct Service {
    std::vector<EventId> accesses;
    std::vector<EventId> acrossBarrier; ///< Those that another thread may run.
  };

  TighteningAnalysis(analysis::AnalysisContext &context, const SourceFacts &facts);

  // TighteningAnalysis.cpp
  KeepReason reasonToKeep(EventId event);

  // FenceOrdering.cpp
  Service serviceOf(EventId fence, analysis::Direction direction);
  std::vector<std::pair<EventId, bool>> uncovered(EventId fence, analysis::Direction direction,
                                                  bool inShared);
  bool matters(EventId fence, EventId access, analysis::Direction direction);
  bool isComplete(EventId access);
  bool followsGlobalWrite(EventId event);
  void noteAccessesAcrossBarriers();
  RequiredOrdering needOfFence(EventId fence);
  KeepReason reasonToKeepService(EventId fence, analysis::Direction direction,
                                 RequiredOrdering &need);
  std::vector<EventId> neighbours(EventId event, analysis::Direction direction, bool passBarriers);
  bool isCovered(EventId fence);
  bool staysInBlock(EventId fence);
  std::optional<EventId> foldTarget(EventId fence, const RequiredOrdering &need);

  // AccessOrdering.cpp
  RequiredOrdering needOfAccess(EventId access);
  void setOrder(EventId access, RequiredOrdering &need);
  bool mayAnnounce(EventId tally);
  bool isOnOneDevice(EventId access);

  // Confirmation.cpp
  void confirm(std::map<EventId, RequiredOrdering> &needs);

  const SourceFacts &facts;
  analysis::AnalysisContext &context;
  handoff::Signals signals;
  SignalWords words;
  std::map<EventId, Cycle> cycles;
  std::map<std::pair<EventId, analysis::Direction>, Service> services;
  /// The accesses whose word is ordered only by the total order of seq_cst fences.
  std::set<EventId> leanOnTotalOrder;
  std::set<EventId> racesWithPlain;
  std::set<unsigned> opaqueEntries;
};

} // namespace fencelint::tighten
