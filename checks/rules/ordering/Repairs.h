// Builds the repair of an ordering fault, and has the memory model judge it.

#pragma once

#include "checks/edit/SyntaxIndex.h"
#include "checks/edit/UnitSyntax.h"
#include "checks/rules/ordering/FaultProofs.h"

namespace fencelint::ordering {

/// Finds the cheapest edit that mends a fault.
class Repairs {
public:
  struct Context : edit::UnitSyntax {
    const EventGraph &graph;
    const Diagnosis &diagnosis;
    FaultProofs &proofs;
  };

  explicit Repairs(const Context &context);

  struct Offer {
    std::optional<Repair> repair;         ///< Nothing if no edit is safe.
    std::optional<RepairVerdict> verdict; ///< What the model said, if that is why there is none.
  };

  /// Edits `level` calls out from the event spare innocent callers.
  Offer mend(const Fault &fault, unsigned level);

private:
  enum class Where { Before, After };

  // Each step below adds to `repair` and `graphEdit` only if it succeeds.

  // Repairs.cpp: the choice of a repair, and the use of the library.
  /// Makes the edits that `plan` asks for, and judges them by `fault`.
  Offer attempt(const Fault &fault, const Fault &plan, unsigned faultLevel);
  Event &amend(EventId event);
  void amend(const Statement &statement, Where where, Event inserted);
  bool mendAtLevel(const Fault &fault);
  const clang::FunctionDecl &functionOf(int call, EventId event) const;
  bool isMacro(llvm::StringRef word, clang::SourceLocation location) const;
  static bool runsOnHost(const clang::FunctionDecl &function);
  /// How to qualify the library's `words` in the text of `syntax`; nothing if they cannot be used.
  std::optional<std::string> libraryPrefix(const clang::FunctionDecl &function,
                                           const clang::Stmt &syntax,
                                           llvm::ArrayRef<llvm::StringRef> words);
  void includeLibraryFor(const clang::Stmt &syntax);
  clang::FileID includeHost(const clang::Stmt &syntax) const;

  // HandOffRepairs.cpp: where a fence or a barrier belongs.
  using Statements = llvm::ArrayRef<const Statement *>;
  bool mendRelease(const Fault &fault);
  bool mendAcquire(const Fault &fault);
  bool addRelease(const Fault &fault, Statements around);
  bool addAcquire(const Fault &fault, Statements &around);
  bool addFence(const Statement &statement, Where where, const Fault &fault, EventRange between);
  bool addBarrier(const Fault &fault, Where where, Statements &around);
  bool widenFences(const Fault &fault);
  bool isConvergent(const Statement &statement) const;
  std::vector<const Statement *> statementsAround(EventId event, unsigned fromLevel) const;

  // StatementInsertion.cpp
  bool insert(const Statement &statement, Where where, const std::string &code);
  void insertText(const source::SourceText &text, unsigned offset, const std::string &more);

  // CallRepairs.cpp: a stronger order or a wider scope for a call that is there.
  bool addOrder(const Fault &fault, bool acquires);
  bool widen(EventId event, ThreadScope scope);
  std::optional<Position> legacyName(const Event &event) const;

  // AccessRepairs.cpp
  bool makeAtomic(const Fault &fault);
  bool bypassReadOnlyCache(const Fault &fault);

  // RetryRepairs.cpp
  bool mendRetry(const Fault &fault);
  bool compareBits(const clang::Expr &left, const clang::Expr &right);
  bool compareWithExpected(const Fault &fault, const clang::FunctionDecl &function);

  Context context;
  const EventGraph &graph;
  edit::SyntaxIndex syntaxIndex;
  std::set<EventId> narrowFences;
  std::set<EventId> readOnlyLoads;
  Repair repair;
  handoff::GraphEdit graphEdit; ///< The same change, for the model.
  bool needsSeqCst = false;
  unsigned level = 0;
};

} // namespace fencelint::ordering
