// Builds the repair of an ordering fault, and has the memory model judge it.

#pragma once

#include "checks/edit/SyntaxIndex.h"
#include "checks/edit/UnitSyntax.h"
#include "checks/rules/ordering/BarrierSafety.h"
#include "checks/rules/ordering/Chains.h"
#include "checks/rules/ordering/FaultProofs.h"

namespace fencelint::ordering {

/// Finds the cheapest edit that mends a fault. The checks' own `mend` functions build on it.
class Repairs {
public:
  Repairs(const edit::UnitSyntax &unit, Search &search, const Diagnosis &diagnosis,
          FaultProofs &proofs, unseen::UnseenCode &unseenCode);

  struct Offer {
    std::optional<Repair> repair;         ///< Nothing if no edit is safe.
    std::optional<RepairVerdict> verdict; ///< Why there is none, if that is worth saying.
    std::optional<EventId> obstacle;      ///< The access that the verdict speaks of.
  };

  /// Edits `level` calls out from the event spare innocent callers.
  Offer mend(const Fault &fault, unsigned level);

  /// The accesses to the words of a fault's protocol.
  llvm::ArrayRef<EventId> wordsOf(const Fault &fault) {
    return chains.protocolAt(fault.event).accesses.getArrayRef();
  }

  // Each step below adds to `repair` and to the model's view of it only if it succeeds.

  /// The event as the model is to see it after the repair.
  Event &amend(EventId event);
  void discard();
  /// Says why an edit is not made, in case no other is found. Always false.
  bool refuse(RepairVerdict why) {
    refusal = why;
    return false;
  }
  const clang::FunctionDecl &functionOf(int call, EventId event) const;
  static bool runsOnHost(const clang::FunctionDecl &function);
  /// In another instantiation or another build.
  bool mayHaveOtherType(const clang::Expr &value);
  /// Whether another call of its helper may make an access to local memory, which has no atomics.
  bool mayBeOnOwnObject(EventId access, const clang::Expr &object);
  /// How to qualify the library's `words` in the text of `syntax`; nothing if they cannot be used.
  std::optional<std::string> libraryPrefix(const clang::FunctionDecl &function,
                                           const clang::Stmt &syntax,
                                           llvm::ArrayRef<llvm::StringRef> words);
  /// `atomic_ref`, or the function that makes one where its type cannot be deduced.
  llvm::StringRef referenceName() const;
  void includeLibraryFor(const clang::Stmt &syntax);
  void insertText(const source::SourceText &text, unsigned offset, const std::string &more);
  bool widen(EventId event, ThreadScope scope);
  /// Whether some fences would do all that a new one beside a fault's signal would, but for scope.
  bool areWellPlaced(llvm::ArrayRef<EventId> fences, const Fault &fault);
  bool mendRelease(const Fault &fault);
  bool mendAcquire(const Fault &fault);

  const edit::UnitSyntax &unit;
  const EventGraph &graph;
  analysis::AnalysisContext &context;
  edit::SyntaxIndex syntaxIndex;
  /// Those of all faults. A helper's text may change only if every copy of it is among them.
  std::set<EventId> narrowFences;
  std::set<EventId> cachedLoads;
  Repair repair;
  unsigned level = 0;

private:
  // UnseenPeers.cpp
  /// Whether the host may share memory with a kernel, and use it in a way that is not followed.
  bool mayHaveUnseenHost(const Fault &fault);
  bool mayHaveUnseenGpu(const Fault &fault);

  // Repairs.cpp
  Offer cheapestFor(const Fault &fault, unsigned faultLevel);
  /// Makes the edits that `plan` asks for, and judges them by `fault`.
  Offer attempt(const Fault &fault, const Fault &plan, decltype(FaultKind::mend) mend,
                unsigned faultLevel);
  /// Adds what the rest of a fault's chain of hand-offs lacks.
  bool completeChain(const Fault &fault);
  void amend(const Statement &statement, Where where, Event inserted);
  bool isMacro(llvm::StringRef word, clang::SourceLocation location) const;
  clang::FileID includeHost(const clang::Stmt &syntax) const;

  // HandOffRepairs.cpp: where a fence or a barrier belongs.
  using Statements = llvm::ArrayRef<const Statement *>;
  std::set<EventId> unfencedAt(const Fault &fault);
  bool addRelease(const Fault &fault, Statements around);
  bool addAcquire(const Fault &fault, Statements &around);
  bool addFence(const Statement &statement, Where where, const Fault &fault, EventRange between);
  bool addBarrier(const Fault &fault, Where where, Statements &around);

  std::vector<const Statement *> statementsAround(EventId event, unsigned fromLevel) const;

  // StatementInsertion.cpp
  bool insert(const Statement &statement, Where where, const std::string &code);

  // CallRepairs.cpp: a stronger order or a wider scope for a call that is there.
  bool addOrder(const Fault &fault, bool acquires);
  std::optional<Position> legacyName(const Event &event) const;

  Search &search;
  unseen::UnseenCode &unseenCode;
  BarrierSafety barriers;
  Chains chains;
  FaultProofs &proofs;
  handoff::GraphEdit graphEdit;
  bool needsSeqCst = false;
  std::optional<bool> hasUnseenHost, sharesAmongGpus;
  std::optional<RepairVerdict> refusal; ///< Why an edit for this fault was turned down.
};

/// Adds the fence and the barrier that the fault's side of its hand-off lacks.
inline bool addOrdering(Repairs &repairs, const Fault &fault) {
  return fault.side == handoff::Side::Release ? repairs.mendRelease(fault)
                                              : repairs.mendAcquire(fault);
}

} // namespace fencelint::ordering
