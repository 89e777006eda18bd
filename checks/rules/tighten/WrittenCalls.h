// The fences and atomics as they are written, for the tightening checks to word and edit.

#pragma once

#include "checks/core/CheckTable.h"
#include "checks/edit/UnitSyntax.h"
#include "checks/rules/tighten/RequiredOrdering.h"
#include "checks/unseen/UnseenCode.h"

namespace clang {
class DeclRefExpr;
} // namespace clang

namespace fencelint::tighten {

/// A fence or an atomic in the user's text, and what all its copies in the graph need.
struct WrittenCall {
  Position at;
  std::vector<EventId> copies;
  RequiredOrdering need;
  Callers callers;
};

class WrittenCalls {
public:
  WrittenCalls(const std::map<EventId, RequiredOrdering> &needs, const EventGraph &graph,
               const edit::UnitSyntax &unit, unseen::UnseenCode &unseenCode);

  auto all() const { return llvm::make_second_range(byPlace); }
  const WrittenCall &at(const Position &place) const { return byPlace.at(place); }
  const Event &eventOf(const WrittenCall &call) const { return graph.events[call.copies.front()]; }

  /// Where a request for a call goes: its legacy name, or else one of the library's words in it.
  std::optional<Position> handle(const Event &event, const clang::DeclRefExpr *word) const;
  /// The remark that a call stays as it is.
  Finding kept(const WrittenCall &call, llvm::StringRef check, KeepReason keepReason) const;

  const EventGraph &graph;
  const edit::UnitSyntax &unit;
  unseen::UnseenCode &unseenCode;

private:
  void join(WrittenCall &call, EventId id, const RequiredOrdering &more) const;
  llvm::SmallVector<const clang::FunctionDecl *> functionsAround(const Event &event) const;

  /// Calls in a chain begin at one place, and those in a macro are shown at one.
  std::map<Position, WrittenCall> byPlace;
};

Finding offer(const WrittenCall &call, llvm::StringRef check, std::string message,
              std::string advice, Repair repair);

/// Completes the sentence "kept: ...".
llvm::StringRef explain(KeepReason keepReason);

// Each check's file defines its `examine`.
#define FENCELINT_ROW(id, name, on)                                                                \
  namespace id {                                                                                   \
  std::vector<Finding> examine(const WrittenCalls &calls);                                         \
  }
FENCELINT_TIGHTENING_CHECKS(FENCELINT_ROW)
#undef FENCELINT_ROW

} // namespace fencelint::tighten
