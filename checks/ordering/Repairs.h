#pragma once

#include "checks/ordering/Sources.h"
#include "checks/protocols/Faults.h"

namespace fencelint {

/// Finds the cheapest edit that mends a fault.
class Repairs {
public:
  struct Context {
    const EventGraph &graph;
    const Diagnosis &diagnosis;
    clang::ASTContext &ast;
    clang::Preprocessor &preprocessor;
    const TokenFacts &facts;
    UserFiles &files;
    const Sites &sites;
    Sources &sources;
  };

  explicit Repairs(const Context &context);

  /// Nothing if no edit is safe. `level` is how many calls out from the event edits must stay.
  std::optional<Repair> mend(const Fault &fault, unsigned level);

private:
  enum class Where { Before, After };

  bool addRelease(const Fault &fault);
  bool addAcquire(const Fault &fault);
  bool addBarrier(const Fault &fault, Where where);
  bool widen(EventId event, ThreadScope scope);
  bool widenFences(const Fault &fault);
  bool makeAtomic(const Fault &fault);
  bool mendComparison(const Fault &fault);

  bool addOrder(EventId event, bool acquires);
  bool addFence(const Statement &statement, Where where, const Fault &fault, EventRange between);
  bool insert(const Statement &statement, Where where, const std::string &code);
  bool useLibrary(clang::FileID file);
  std::vector<const Statement *> statementsAround(EventId event, unsigned fromLevel) const;
  bool isConvergent(const Statement &statement) const;
  std::optional<Position> legacyName(const Event &event) const;
  std::optional<Position> libraryWord(const Event &event, llvm::StringRef typeSuffix);

  Context context;
  const EventGraph &graph;
  bool libraryIsUsable;
  std::string library;
  std::set<EventId> narrowFences;
  Repair repair;
  unsigned level = 0;
};

} // namespace fencelint
