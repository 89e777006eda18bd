#include "checks/tighten/TightenFindings.h"

#include "checks/CheckNames.h"
#include "checks/ordering/CallSyntax.h"
#include "checks/ordering/OrderingFindings.h"
#include "checks/ordering/Surroundings.h"
#include "checks/ordering/Wording.h"
#include "checks/tighten/Visibility.h"
#include "checks/tighten/WrittenCall.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Support/FormatVariadic.h"

namespace fencelint {
namespace {

using namespace clang;

class Tightener {
public:
  struct Context {
    EventGraph &graph;
    ASTContext &ast;
    Preprocessor &preprocessor;
    const TokenFacts &facts;
    UserFiles &files;
    const Sites &sites;
    Sources &sources;
  };

  explicit Tightener(const Context &context) : context(context), graph(context.graph) {}

  std::vector<Finding> find(const Diagnosis &diagnosis) {
    if (llvm::none_of(graph.events, [](const Event &event) {
          return event.kind == Event::Kind::Fence || event.strength == Strength::Atomic;
        }))
      return {};
    SourceFacts facts = readSourceFacts(graph, context.ast, context.files);
    for (const Fault &fault : diagnosis.faults)
      for (std::optional<EventId> event : {std::optional(fault.event), fault.partner})
        if (event)
          facts.faultyEntries.insert(graph.events[*event].entry);
    for (auto [index, entry] : llvm::enumerate(graph.entries))
      if (llvm::is_contained(diagnosis.abandoned, entry.function))
        facts.faultyEntries.insert(index);

    std::vector<WrittenCall> calls = gather(Slack::measure(context.graph, facts));
    std::vector<Finding> findings = findDefaultOrders(calls, graph, context.sources);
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
  std::vector<WrittenCall> gather(const std::map<EventId, Need> &needs) {
    std::map<Position, WrittenCall> byPlace;
    for (const auto &[id, need] : needs) {
      std::optional<Position> at =
          context.sources.isUsers(id) ? context.sources.position(id) : std::nullopt;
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

  void join(WrittenCall &call, EventId id, const Need &more) {
    Need &all = call.need;
    const Event &first = eventOf(call);
    const Event &other = graph.events[id];
    auto placeOf = [&](std::optional<EventId> event) {
      return event ? context.sources.position(*event) : std::nullopt;
    };
    if (first.syntax->getEndLoc() != other.syntax->getEndLoc() || first.scope != other.scope ||
        first.isSequential != other.isSequential)
      all = {Doubt::NotEditable};
    ThreadScope scope = std::max(all.scope, more.scope);
    if (all.doubt == Doubt::None && more.doubt != Doubt::None)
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
                       return isMacroAt(context.preprocessor, name, event.syntax->getBeginLoc());
                     }))
      return std::nullopt;
    if (word)
      return context.sources.position(word->getLocation());
    std::optional<Position> at =
        legacyNameOf(event.syntax, context.facts, context.sites, context.ast.getSourceManager());
    return at && context.sites.at(*at).verdict() == Refusal::None ? at : std::nullopt;
  }

  Finding kept(const WrittenCall &call, StringRef check, Doubt doubt) {
    Finding remark{.check = check.str(), .at = call.at, .isRemark = true};
    if (doubt == Doubt::None)
      return remark;
    remark.message = "kept: " + explain(doubt).str();
    if (doubt != call.need.doubt)
      return remark;
    for (auto [index, event] : llvm::enumerate(call.need.evidence))
      if (event != unseenAccess)
        addNote(remark, event,
                doubt != Doubt::Cycle ? "the access is here"
                : index == 0          ? "it orders this access"
                                      : "with this one");
    return remark;
  }

  void addNote(Finding &finding, EventId event, StringRef message) {
    if (std::optional<Position> at = context.sources.position(event))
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
  std::optional<Strengthening> removal(const Event &fence) {
    if (!surroundings)
      surroundings.emplace(context.ast, context.files);
    std::optional<Position> at = handle(fence, findScope(fence.syntax));
    std::optional<TokenSpan> span = context.sources.span(*fence.syntax);
    if (!at || !span || span->text->spelling(span->last + 1) != ";" ||
        !llvm::is_contained({";", "{", "}"}, span->text->spelling(span->first - 1)) ||
        surroundings->slotOf(*fence.syntax) != Surroundings::Slot::InBlock)
      return std::nullopt;
    return Strengthening{.at = *at, .operation = "nothing"};
  }

  Finding weakenFence(const WrittenCall &call) {
    const Event &fence = eventOf(call);
    const Need &need = call.need;
    if (!fence.isSequential || need.doubt != Doubt::None)
      return kept(call, strongOrderCheck, fence.isSequential ? need.doubt : Doubt::None);
    std::optional<Strengthening> gone =
        need.foldsInto || need.evidence.empty() ? removal(fence) : std::nullopt;
    if (!need.acquires && !need.releases)
      return gone ? offer(call, strongOrderCheck,
                          "this fence orders nothing that the barrier or the ordering beside it "
                          "does not",
                          "remove it", {.calls = {*gone}})
                  : kept(call, strongOrderCheck, Doubt::NotEditable);

    std::string message =
        llvm::formatv("this fence is seq_cst, but {0} is enough", orderName(need));
    const Event *atomic = gone && need.foldsInto ? &graph.events[*need.foldsInto] : nullptr;
    if (std::optional<Position> at =
            atomic ? handle(*atomic, findOrder(atomic->syntax)) : std::nullopt)
      return offer(
          call, strongOrderCheck, message,
          llvm::formatv("remove it, and give the atomic beside it {0} order", orderName(need)),
          {.calls = {*gone, {*at, need.acquires, need.releases}}});
    std::optional<Position> at = handle(fence, findFenceOrder(fence.syntax));
    return at ? offer(call, strongOrderCheck, message,
                      llvm::formatv("use {0} order", orderName(need)),
                      {.calls = {{.at = *at, .order = orderName(need).str()}}})
              : kept(call, strongOrderCheck, Doubt::NotEditable);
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
    std::optional<TokenSpan> callee = context.sources.span(*call.getCallee());
    std::optional<TokenSpan> end = context.sources.span(order);
    bool isMember = isa<CXXMemberCallExpr>(call);
    std::optional<TokenSpan> values = context.sources.span(*call.getArg(isMember ? 0 : 1));
    if (!callee || !end || !values ||
        callee->text->tokens()[callee->last].kind != TextToken::Kind::Identifier)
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
    const DeclRefExpr *order = findOrder(event.syntax);
    std::optional<Position> at = call.need.isOneWay && syntax ? handle(event, order) : std::nullopt;
    StringRef operation = event.writes ? "store" : "load";
    std::optional<Repair> repair;
    // The function of a `fetch_update` is no value to store.
    if (at && !syntax->getDirectCallee()->getName().ends_with("_update") &&
        llvm::all_of(call.copies, [&](EventId copy) {
          return event.writes ||
                 addsLiteralToInteger(*cast<CallExpr>(graph.events[copy].syntax), !order);
        }))
      repair = order ? rename(*syntax, *order, operation)
                     : Repair{.calls = {{.at = *at, .operation = operation.str()}}};
    if (!repair)
      return kept(call, strongOrderCheck, Doubt::None);
    return offer(call, strongOrderCheck,
                 event.writes
                     ? "this exchange is used only as a store"
                     : "this read-modify-write changes nothing, and is used only as a load",
                 "use a " + operation.str(), std::move(*repair));
  }

  Finding narrow(const WrittenCall &call) {
    const Event &event = eventOf(call);
    bool isFence = event.kind == Event::Kind::Fence;
    std::optional<Position> at = call.need.doubt == Doubt::None &&
                                         call.need.scope == ThreadScope::Block &&
                                         event.scope > ThreadScope::Block
                                     ? handle(event, findScope(event.syntax))
                                     : std::nullopt;
    if (!at)
      return kept(call, wideScopeCheck, Doubt::None);
    return offer(
        call, wideScopeCheck,
        llvm::formatv(isFence ? "this fence has {0} scope, but serves only signals in shared memory"
                              : "this atomic has {0} scope, but its word is in shared memory",
                      scopeName(event.scope)),
        "use block scope", {.calls = {{.at = *at, .scope = "block"}}});
  }

  Context context;
  const EventGraph &graph;
  std::optional<Surroundings> surroundings;
};

} // namespace

StringRef explain(Doubt doubt) {
  switch (doubt) {
  case Doubt::None:
    return "";
  case Doubt::TooLarge:
    return "the translation unit is too large to analyse in full";
  case Doubt::Faulty:
    return "its kernel has an ordering fault, or a race that --strict shows";
  case Doubt::UnseenCaller:
    return "it may have a caller that is out of sight";
  case Doubt::UnseenCode:
    return "its kernel runs code whose accesses cannot be seen";
  case Doubt::Conditional:
    return "its kernel depends on an #if, or on a constant condition";
  case Doubt::WideScope:
    return "it is meant for the host, another GPU or a cluster";
  case Doubt::Cycle:
    return "an access before it and one after it may both race with other threads, which takes "
           "seq_cst";
  case Doubt::SequenceLock:
    return "its kernel uses a sequence lock, whose data races on purpose";
  case Doubt::AcrossBarrier:
    return "a barrier stands between a fence and its signal, so the hand-off rests on seq_cst";
  case Doubt::UnseenPartner:
    return "the other side may be in another kernel or on the host";
  case Doubt::NoPurpose:
    return "what it is there for cannot be seen";
  case Doubt::NotProved:
    return "the memory model does not confirm the change";
  case Doubt::NotEditable:
    return "it is not written in a way that can be changed safely";
  }
  llvm_unreachable("unknown doubt");
}

std::vector<Finding> findFaultsAndSlack(ASTContext &ast, Preprocessor &preprocessor,
                                        const TokenFacts &facts, UserFiles &files,
                                        const Sites &sites) {
  return findOrderingFaults(
      ast, preprocessor, facts, files, sites,
      [&](EventGraph &graph, const Diagnosis &diagnosis, Sources &sources) {
        return Tightener({graph, ast, preprocessor, facts, files, sites, sources}).find(diagnosis);
      });
}

} // namespace fencelint
