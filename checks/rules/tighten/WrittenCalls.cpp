#include "checks/rules/tighten/WrittenCalls.h"

#include "checks/edit/CallSyntax.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/Expr.h"

namespace fencelint::tighten {

using namespace clang;

WrittenCalls::WrittenCalls(const std::map<EventId, RequiredOrdering> &needs,
                           const EventGraph &graph, const edit::UnitSyntax &unit,
                           unseen::UnseenCode &unseenCode)
    : graph(graph), unit(unit), unseenCode(unseenCode) {
  for (auto [id, need] : needs) {
    std::optional<Position> at =
        unit.locator.isUsers(id) ? unit.locator.position(id) : std::nullopt;
    if (!at)
      continue;
    bool isRun = need.keepReason != KeepReason::NotRun;
    WrittenCall &call =
        byPlace.try_emplace(*at, WrittenCall{.callers = {.areNone = true}}).first->second;
    for (const FunctionDecl *function : functionsAround(graph.events[id])) {
      if (need.keepReason == KeepReason::None && unseenCode.hasUnseenCaller(*function))
        need = {KeepReason::UnseenCaller};
      if (std::string name = unseen::NameIndex::nameOf(*function);
          unseenCode.isWholeProgram && unit.files.holds(function->getLocation()) &&
          (!function->hasAttr<CUDAGlobalAttr>() || function->isTemplateInstantiation()) &&
          !llvm::is_contained(call.callers.around, name))
        call.callers.around.push_back(name);
    }
    // A function that nothing calls has no say, unless it is all there is.
    if (call.callers.areNone)
      call = {*at, {id}, need, {std::move(call.callers.around), {}, !isRun}};
    else if (isRun)
      join(call, id, need);
  }
}

llvm::SmallVector<const FunctionDecl *> WrittenCalls::functionsAround(const Event &event) const {
  llvm::SmallVector<const FunctionDecl *> functions{graph.entries[event.entry].function};
  for (int call = event.call; call >= 0; call = graph.calls[call].parent)
    functions.push_back(graph.calls[call].callee);
  return functions;
}

void WrittenCalls::join(WrittenCall &call, EventId id, const RequiredOrdering &more) const {
  RequiredOrdering &all = call.need;
  const Event &first = eventOf(call);
  const Event &other = graph.events[id];
  auto placeOf = [&](std::optional<EventId> event) {
    return event ? unit.locator.position(*event) : std::nullopt;
  };
  if (first.syntax->getEndLoc() != other.syntax->getEndLoc() || first.scope != other.scope ||
      first.isSequential != other.isSequential)
    all = {KeepReason::NotEditable};
  ThreadScope scope = std::max(all.scope, more.scope);
  if (all.keepReason == KeepReason::None && more.keepReason != KeepReason::None)
    all = more;
  all.scope = scope;
  all.acquires |= more.acquires;
  all.releases |= more.releases;
  all.isOneWay &= more.isOneWay && first.writes == other.writes;
  if (placeOf(all.foldsInto) != placeOf(more.foldsInto))
    all.foldsInto.reset();
  call.copies.push_back(id);
}

std::optional<Position> WrittenCalls::handle(const Event &event, const DeclRefExpr *word) const {
  if (!event.syntax->getBeginLoc().isFileID() ||
      llvm::any_of(
          ArrayRef<StringRef>{"acquire", "release", "acq_rel", "block", "load", "store"},
          [&](StringRef name) { return unseenCode.mayBeMacro(name, event.syntax->getBeginLoc()); }))
    return std::nullopt;
  if (word)
    return unit.locator.position(word->getLocation());
  std::optional<Position> at =
      edit::legacyNameOf(event.syntax, unit.facts, unit.sites, unit.ast.getSourceManager());
  return at && unit.sites.at(*at).verdict() == edit::Refusal::None ? at : std::nullopt;
}

Finding WrittenCalls::kept(const WrittenCall &call, StringRef check, KeepReason keepReason) const {
  Finding remark{.check = check.str(), .at = call.at, .isRemark = true};
  if (keepReason == KeepReason::None)
    return remark;
  remark.message = "kept: " + explain(keepReason).str();
  if (keepReason == call.need.keepReason && call.need.evidence)
    if (std::optional<Position> at = unit.locator.position(*call.need.evidence))
      remark.notes.push_back({*at, "the access is here"});
  return remark;
}

Finding offer(const WrittenCall &call, StringRef check, std::string message, std::string advice,
              Repair repair) {
  return {.check = check.str(),
          .at = call.at,
          .message = std::move(message),
          .notes = {{call.at, std::move(advice)}},
          .repair = std::move(repair)};
}

StringRef explain(KeepReason keepReason) {
  switch (keepReason) {
  case KeepReason::None:
    return "";
  case KeepReason::TooLarge:
    return "the translation unit is too large to analyse in full";
  case KeepReason::Faulty:
    return "its kernel has an ordering fault, or a race that --strict shows";
  case KeepReason::NotRun:
    return "no kernel in sight runs it";
  case KeepReason::UnseenCaller:
    return "it may have a caller that is out of sight";
  case KeepReason::UnseenCode:
    return "its kernel runs code whose accesses cannot be seen";
  case KeepReason::Conditional:
    return "its kernel depends on an #if, or on a constant condition";
  case KeepReason::WideScope:
    return "it is meant for the host, another GPU or a cluster";
  case KeepReason::MissedWrite:
    return "a load after a fence may miss another thread's write, and only seq_cst orders the two";
  case KeepReason::Overwritten:
    return "a store may replace another thread's write, and only seq_cst orders the two";
  case KeepReason::SequenceLock:
    return "its kernel uses a sequence lock, whose data races on purpose";
  case KeepReason::Unpaired:
    return "a barrier, another thread or a launch stands between a fence and its signal, so the "
           "hand-off rests on seq_cst";
  case KeepReason::UnseenPartner:
    return "the other side may be in another kernel or on the host";
  case KeepReason::NoPurpose:
    return "what it is there for cannot be seen";

  case KeepReason::NotEditable:
    return "it is not written in a way that can be changed safely";
  }
  llvm_unreachable("unknown reason");
}

} // namespace fencelint::tighten
