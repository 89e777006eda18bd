// fencelint-strong-order: a fence or an atomic that orders more than the program needs.

#include "checks/edit/CallSyntax.h"
#include "checks/edit/SyntaxIndex.h"
#include "checks/rules/tighten/WrittenCalls.h"

#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Support/FormatVariadic.h"

namespace fencelint::tighten::strongOrder {
namespace {

using namespace clang;

class Weakener {
public:
  explicit Weakener(const WrittenCalls &calls) : calls(calls) {}

  Finding weaken(const WrittenCall &call) {
    return calls.eventOf(call).kind == Event::Kind::Fence ? weakenFence(call) : makeOneWay(call);
  }

private:
  /// The request that removes a fence, if it is a statement of its own in a block.
  std::optional<CallChange> removal(const Event &fence) {
    if (!syntaxIndex)
      syntaxIndex.emplace(calls.unit.ast, calls.unit.files);
    std::optional<Position> at = calls.handle(fence, edit::findScope(fence.syntax));
    std::optional<edit::TokenSpan> span = calls.unit.locator.span(*fence.syntax);
    if (!at || !span || span->text->spelling(span->last + 1) != ";" ||
        !llvm::is_contained({";", "{", "}"}, span->text->spelling(span->first - 1)) ||
        syntaxIndex->slotOf(*fence.syntax) != edit::SyntaxIndex::Slot::InBlock)
      return std::nullopt;
    return CallChange{.at = *at, .becomes = CallChange::Becomes::Nothing};
  }

  Finding weakenFence(const WrittenCall &call) {
    const Event &fence = calls.eventOf(call);
    const RequiredOrdering &need = call.need;
    if (!fence.isSequential || need.keepReason != KeepReason::None)
      return calls.kept(call, strongOrderCheck,
                        fence.isSequential ? need.keepReason : KeepReason::None);
    std::optional<CallChange> gone =
        need.foldsInto || (!need.acquires && !need.releases) ? removal(fence) : std::nullopt;
    if (!need.acquires && !need.releases)
      return gone ? offer(call, strongOrderCheck,
                          "this fence orders nothing that the ordering beside it does not",
                          "remove it", {.calls = {*gone}})
                  : calls.kept(call, strongOrderCheck, KeepReason::NotEditable);

    std::string message =
        llvm::formatv("this fence is seq_cst, but {0} is enough", orderName(need.order()));
    const Event *atomic = gone && need.foldsInto ? &calls.graph.events[*need.foldsInto] : nullptr;
    if (std::optional<Position> at =
            atomic ? calls.handle(*atomic, edit::findOrder(atomic->syntax)) : std::nullopt)
      return offer(call, strongOrderCheck, message,
                   llvm::formatv("remove it, and give the atomic beside it {0} order",
                                 orderName(need.order())),
                   {.calls = {*gone, {*at, need.acquires, need.releases}}});
    std::optional<Position> at = calls.handle(fence, edit::findFenceOrder(fence.syntax));
    return at ? offer(call, strongOrderCheck, message,
                      llvm::formatv("use {0} order", orderName(need.order())),
                      {.calls = {{.at = *at, .order = need.order()}}})
              : calls.kept(call, strongOrderCheck, KeepReason::NotEditable);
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
    std::optional<edit::TokenSpan> callee = calls.unit.locator.span(*call.getCallee());
    std::optional<edit::TokenSpan> end = calls.unit.locator.span(order);
    bool isMember = isa<CXXMemberCallExpr>(call);
    std::optional<edit::TokenSpan> values = calls.unit.locator.span(*call.getArg(isMember ? 0 : 1));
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
    const Event &event = calls.eventOf(call);
    const auto *syntax = dyn_cast<CallExpr>(event.syntax);
    const DeclRefExpr *order = edit::findOrder(event.syntax);
    std::optional<Position> at =
        call.need.isOneWay && syntax ? calls.handle(event, order) : std::nullopt;
    StringRef operation = event.writes ? "store" : "load";
    auto becomes = event.writes ? CallChange::Becomes::Store : CallChange::Becomes::Load;
    std::optional<Repair> repair;
    // The function of a `fetch_update` is no value to store.
    if (at && !syntax->getDirectCallee()->getName().ends_with("_update") &&
        llvm::all_of(call.copies, [&](EventId copy) {
          return event.writes ||
                 addsLiteralToInteger(*cast<CallExpr>(calls.graph.events[copy].syntax), !order);
        }))
      repair = order ? rename(*syntax, *order, operation)
                     : Repair{.calls = {{.at = *at, .becomes = becomes}}};
    if (!repair)
      return calls.kept(call, strongOrderCheck, KeepReason::None);
    return offer(call, strongOrderCheck,
                 event.writes
                     ? "this exchange is used only as a store"
                     : "this read-modify-write changes nothing, and is used only as a load",
                 "use a " + operation.str(), std::move(*repair));
  }

  const WrittenCalls &calls;
  std::optional<edit::SyntaxIndex> syntaxIndex;
};

} // namespace

std::vector<Finding> examine(const WrittenCalls &calls) {
  Weakener weakener(calls);
  std::vector<Finding> findings;
  for (const WrittenCall &call : calls.all())
    findings.push_back(weakener.weaken(call));
  return findings;
}

} // namespace fencelint::tighten::strongOrder
