#include "checks/rules/tighten/TightenFindings.h"

#include "checks/core/CheckNames.h"
#include "checks/edit/CallSyntax.h"
#include "checks/edit/SyntaxIndex.h"
#include "checks/rules/tighten/Visibility.h"
#include "checks/rules/tighten/WrittenCall.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Support/FormatVariadic.h"

namespace fencelint::tighten {
namespace {

using namespace clang;

class Tightener {
public:
  Tightener(const EventGraph &graph, const edit::UnitSyntax &unit) : unit(unit), graph(graph) {}

  std::vector<Finding> find(analysis::AnalysisContext &context, std::set<unsigned> faultyEntries) {
    if (llvm::none_of(graph.events, [](const Event &event) {
          return event.kind == Event::Kind::Fence || event.mode == AccessMode::Atomic;
        }))
      return {};
    SourceFacts facts = readSourceFacts(graph, unit.ast, unit.files);
    facts.faultyEntries = std::move(faultyEntries);

    std::vector<WrittenCall> calls = gather(TighteningAnalysis::measure(context, facts));
    std::vector<Finding> findings = findDefaultOrders(calls, graph, unit.locator);
    for (const WrittenCall &call : calls) {
      findings.push_back(eventOf(call).kind == Event::Kind::Fence ? weakenFence(call)
                                                                  : makeOneWay(call));
      findings.push_back(narrow(call));
    }
    return findings;
  }

private:
  const Event &eventOf(const WrittenCall &call) const { return graph.events[call.copies.front()]; }

  /// Calls in a chain begin at one place, and those in a macro are shown at one.
  std::vector<WrittenCall> gather(const std::map<EventId, RequiredOrdering> &needs) {
    std::map<Position, WrittenCall> byPlace;
    for (const auto &[id, need] : needs) {
      std::optional<Position> at =
          unit.locator.isUsers(id) ? unit.locator.position(id) : std::nullopt;
      if (!at)
        continue;
      auto [entry, isNew] = byPlace.try_emplace(*at, WrittenCall{*at, {}, need});
      if (!isNew)
        join(entry->second, id, need);
      entry->second.copies.push_back(id);
    }
    auto calls = llvm::make_second_range(byPlace);
    return {calls.begin(), calls.end()};
  }

  void join(WrittenCall &call, EventId id, const RequiredOrdering &more) {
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
  }

  /// Where a request for a call goes: its legacy name, or else one of the library's words in it.
  std::optional<Position> handle(const Event &event, const DeclRefExpr *word) {
    if (!event.syntax->getBeginLoc().isFileID() ||
        llvm::any_of(ArrayRef<StringRef>{"acquire", "release", "acq_rel", "block", "load", "store"},
                     [&](StringRef name) {
                       return edit::isMacroAt(unit.preprocessor, name, event.syntax->getBeginLoc());
                     }))
      return std::nullopt;
    if (word)
      return unit.locator.position(word->getLocation());
    std::optional<Position> at =
        edit::legacyNameOf(event.syntax, unit.facts, unit.sites, unit.ast.getSourceManager());
    return at && unit.sites.at(*at).verdict() == edit::Refusal::None ? at : std::nullopt;
  }

  Finding kept(const WrittenCall &call, StringRef check, KeepReason keepReason) {
    Finding remark{.check = check.str(), .at = call.at, .isRemark = true};
    if (keepReason == KeepReason::None)
      return remark;
    remark.message = "kept: " + explain(keepReason).str();
    if (keepReason != call.need.keepReason)
      return remark;
    for (auto [index, event] : llvm::enumerate(call.need.evidence))
      if (event != unseenAccess)
        addNote(remark, event,
                keepReason != KeepReason::Cycle ? "the access is here"
                : index == 0                    ? "it orders this access"
                                                : "with this one");
    return remark;
  }

  void addNote(Finding &finding, EventId event, StringRef message) {
    if (std::optional<Position> at = unit.locator.position(event))
      if (Note note{*at, message.str()}; !llvm::is_contained(finding.notes, note))
        finding.notes.push_back(std::move(note));
  }

  static Finding offer(const WrittenCall &call, StringRef check, std::string message,
                       std::string advice, Repair repair) {
    return {.check = check.str(),
            .at = call.at,
            .message = std::move(message),
            .notes = {{call.at, std::move(advice)}},
            .repair = std::move(repair)};
  }

  /// The request that removes a fence, if it is a statement of its own in a block.
  std::optional<CallChange> removal(const Event &fence) {
    if (!syntaxIndex)
      syntaxIndex.emplace(unit.ast, unit.files);
    std::optional<Position> at = handle(fence, edit::findScope(fence.syntax));
    std::optional<edit::TokenSpan> span = unit.locator.span(*fence.syntax);
    if (!at || !span || span->text->spelling(span->last + 1) != ";" ||
        !llvm::is_contained({";", "{", "}"}, span->text->spelling(span->first - 1)) ||
        syntaxIndex->slotOf(*fence.syntax) != edit::SyntaxIndex::Slot::InBlock)
      return std::nullopt;
    return CallChange{.at = *at, .becomes = CallChange::Becomes::Nothing};
  }

  Finding weakenFence(const WrittenCall &call) {
    const Event &fence = eventOf(call);
    const RequiredOrdering &need = call.need;
    if (!fence.isSequential || need.keepReason != KeepReason::None)
      return kept(call, strongOrderCheck, fence.isSequential ? need.keepReason : KeepReason::None);
    std::optional<CallChange> gone =
        need.foldsInto || need.evidence.empty() ? removal(fence) : std::nullopt;
    if (!need.acquires && !need.releases)
      return gone ? offer(call, strongOrderCheck,
                          "this fence orders nothing that the barrier or the ordering beside it "
                          "does not",
                          "remove it", {.calls = {*gone}})
                  : kept(call, strongOrderCheck, KeepReason::NotEditable);

    std::string message =
        llvm::formatv("this fence is seq_cst, but {0} is enough", orderName(need.order()));
    const Event *atomic = gone && need.foldsInto ? &graph.events[*need.foldsInto] : nullptr;
    if (std::optional<Position> at =
            atomic ? handle(*atomic, edit::findOrder(atomic->syntax)) : std::nullopt)
      return offer(call, strongOrderCheck, message,
                   llvm::formatv("remove it, and give the atomic beside it {0} order",
                                 orderName(need.order())),
                   {.calls = {*gone, {*at, need.acquires, need.releases}}});
    std::optional<Position> at = handle(fence, edit::findFenceOrder(fence.syntax));
    return at ? offer(call, strongOrderCheck, message,
                      llvm::formatv("use {0} order", orderName(need.order())),
                      {.calls = {{.at = *at, .order = need.order()}}})
              : kept(call, strongOrderCheck, KeepReason::NotEditable);
  }

  /// Whether a call's values are literals, so that a load can do without them.
  static bool addsLiteralToInteger(const CallExpr &call, bool isLegacy) {
    unsigned first = isa<CXXMemberCallExpr>(call) ? 0 : 1;
    unsigned last = call.getNumArgs() - (isLegacy ? 0 : first + 1);
    return call.getType()->isIntegerType() && !call.getType()->isBooleanType() &&
           llvm::all_of(llvm::seq(first, last), [&](unsigned index) {
             const auto *literal = dyn_cast<IntegerLiteral>(call.getArg(index)->IgnoreImpCasts());
             return literal && literal->getLocation().isFileID();
           });
  }

  /// Renames one of the library's calls, and for a load drops its values.
  std::optional<Repair> rename(const CallExpr &call, const DeclRefExpr &order,
                               StringRef operation) {
    std::optional<edit::TokenSpan> callee = unit.locator.span(*call.getCallee());
    std::optional<edit::TokenSpan> end = unit.locator.span(order);
    bool isMember = isa<CXXMemberCallExpr>(call);
    std::optional<edit::TokenSpan> values = unit.locator.span(*call.getArg(isMember ? 0 : 1));
    if (!callee || !end || !values ||
        callee->text->tokens()[callee->last].kind != source::TextToken::Kind::Identifier)
      return std::nullopt;
    callee->first = callee->last;
    Repair repair{.edits = {callee->replacedBy((isMember ? "" : "atomic_") + operation.str())}};
    if (operation == "load")
      repair.edits.push_back(
          {{values->text->path(), values->begin()}, end->begin() - values->begin()});
    return repair;
  }

  Finding makeOneWay(const WrittenCall &call) {
    const Event &event = eventOf(call);
    const auto *syntax = dyn_cast<CallExpr>(event.syntax);
    const DeclRefExpr *order = edit::findOrder(event.syntax);
    std::optional<Position> at = call.need.isOneWay && syntax ? handle(event, order) : std::nullopt;
    StringRef operation = event.writes ? "store" : "load";
    auto becomes = event.writes ? CallChange::Becomes::Store : CallChange::Becomes::Load;
    std::optional<Repair> repair;
    // The function of a `fetch_update` is no value to store.
    if (at && !syntax->getDirectCallee()->getName().ends_with("_update") &&
        llvm::all_of(call.copies, [&](EventId copy) {
          return event.writes ||
                 addsLiteralToInteger(*cast<CallExpr>(graph.events[copy].syntax), !order);
        }))
      repair = order ? rename(*syntax, *order, operation)
                     : Repair{.calls = {{.at = *at, .becomes = becomes}}};
    if (!repair)
      return kept(call, strongOrderCheck, KeepReason::None);
    return offer(call, strongOrderCheck,
                 event.writes
                     ? "this exchange is used only as a store"
                     : "this read-modify-write changes nothing, and is used only as a load",
                 "use a " + operation.str(), std::move(*repair));
  }

  Finding narrow(const WrittenCall &call) {
    const Event &event = eventOf(call);
    bool isFence = event.kind == Event::Kind::Fence;
    std::optional<Position> at = call.need.keepReason == KeepReason::None &&
                                         call.need.scope == ThreadScope::Block &&
                                         event.scope > ThreadScope::Block
                                     ? handle(event, edit::findScope(event.syntax))
                                     : std::nullopt;
    if (!at)
      return kept(call, wideScopeCheck, KeepReason::None);
    return offer(
        call, wideScopeCheck,
        llvm::formatv(isFence ? "this fence has {0} scope, but serves only signals in shared memory"
                              : "this atomic has {0} scope, but its word is in shared memory",
                      scopeName(event.scope)),
        "use block scope", {.calls = {{.at = *at, .scope = ThreadScope::Block}}});
  }

  const edit::UnitSyntax &unit;
  const EventGraph &graph;
  std::optional<edit::SyntaxIndex> syntaxIndex;
};

} // namespace

StringRef explain(KeepReason keepReason) {
  switch (keepReason) {
  case KeepReason::None:
    return "";
  case KeepReason::TooLarge:
    return "the translation unit is too large to analyse in full";
  case KeepReason::Faulty:
    return "its kernel has an ordering fault, or a race that --strict shows";
  case KeepReason::UnseenCaller:
    return "it may have a caller that is out of sight";
  case KeepReason::UnseenCode:
    return "its kernel runs code whose accesses cannot be seen";
  case KeepReason::Conditional:
    return "its kernel depends on an #if, or on a constant condition";
  case KeepReason::WideScope:
    return "it is meant for the host, another GPU or a cluster";
  case KeepReason::Cycle:
    return "an access before it and one after it may both race with other threads, which takes "
           "seq_cst";
  case KeepReason::SequenceLock:
    return "its kernel uses a sequence lock, whose data races on purpose";
  case KeepReason::AcrossBarrier:
    return "a barrier stands between a fence and its signal, so the hand-off rests on seq_cst";
  case KeepReason::UnseenPartner:
    return "the other side may be in another kernel or on the host";
  case KeepReason::NoPurpose:
    return "what it is there for cannot be seen";
  case KeepReason::NotProved:
    return "the memory model does not confirm the change";
  case KeepReason::NotEditable:
    return "it is not written in a way that can be changed safely";
  }
  llvm_unreachable("unknown doubt");
}

std::vector<Finding> findTightenings(analysis::AnalysisContext &context,
                                     std::set<unsigned> faultyEntries,
                                     const edit::UnitSyntax &unit) {
  return Tightener(context.graph, unit).find(context, std::move(faultyEntries));
}

} // namespace fencelint::tighten
