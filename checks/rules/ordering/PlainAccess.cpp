// fencelint-plain-access: a flag or a lock that is polled, set or read by an ordinary access.

#include "checks/rules/ordering/Repairs.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/Expr.h"
#include "llvm/Support/FormatVariadic.h"

namespace fencelint::ordering::plainAccess {
namespace {

using namespace clang;

std::string advice(const Fault &fault, const Event &access) {
  return llvm::formatv("{0} it through an atomic_ref of {1} scope",
                       access.writes ? "store" : "load", scopeName(fault.scope));
}

Wording wordPoll(const Fault &fault, const Event &load) {
  return {"this loop polls with an ordinary load, so it may never see another thread's write",
          advice(fault, load)};
}

Wording wordHoistedPoll(const Fault &, const Event &) {
  return {"this loop polls with an asm statement that is not volatile, so the compiler may run it "
          "only once",
          "make it asm volatile"};
}

Wording wordSignal(const Fault &fault, const Event &store) {
  return {"another thread waits for this ordinary store, which may be delayed, moved or dropped",
          advice(fault, store)};
}

Wording wordRead(const Fault &fault, const Event &load) {
  return {"this ordinary load races with atomic updates of the same word", advice(fault, load)};
}

/// Whether an object lies in a packed class, and so may be misaligned.
bool isPacked(const Expr &object) {
  const Expr *bare = object.IgnoreParenImpCasts();
  if (const auto *element = dyn_cast<ArraySubscriptExpr>(bare))
    return element->getBase()->IgnoreParenImpCasts()->getType()->isArrayType() &&
           isPacked(*element->getBase());
  const auto *member = dyn_cast<MemberExpr>(bare);
  const auto *field = member ? dyn_cast<FieldDecl>(member->getMemberDecl()) : nullptr;
  return field && (field->hasAttr<PackedAttr>() || field->getParent()->hasAttr<PackedAttr>() ||
                   field->getParent()->hasAttr<MaxFieldAlignmentAttr>() ||
                   (!member->isArrow() && isPacked(*member->getBase())));
}

/// Whether an `atomic_ref` can refer to an object.
bool canBeAtomic(const Expr &object, const ASTContext &ast) {
  return !isPacked(object) && object.isLValue() && object.getObjectKind() == OK_Ordinary &&
         object.getType()->isScalarType() && ast.getTypeSize(object.getType()) <= 64;
}

/// An assignment evaluates its value first, and a member call its object.
bool dependsOnOrder(const BinaryOperator &assignment, const ASTContext &ast) {
  return !assignment.getRHS()->isEvaluatable(ast) &&
         (assignment.getLHS()->HasSideEffects(ast) || assignment.getRHS()->HasSideEffects(ast));
}

/// Puts text in front of a span. Replacing its first token leaves the place before it to a fence.
Edit prefixed(const edit::TokenSpan &span, const std::string &prefix) {
  const source::SourceText &text = *span.text;
  bool fuses = text.gapAfter(span.first - 1).empty() &&
               (text.tokens()[span.first - 1].kind == source::TextToken::Kind::Identifier ||
                text.spelling(span.first - 1).ends_with(":"));
  edit::TokenSpan first{span.file, &text, span.first, span.first};
  return first.replacedBy((fuses ? " " : "") + prefix + first.spelling());
}

// The operands stay in place, so the legacy calls within them can be rewritten too.
bool makeAtomic(Repairs &repairs, const Fault &fault) {
  const Event &event = repairs.graph.events[fault.event];
  const auto *assignment = event.writes ? dyn_cast<BinaryOperator>(event.syntax) : nullptr;
  const Expr *object = assignment ? assignment->getLHS() : dyn_cast<Expr>(event.syntax);
  if (repairs.level > 0 || !object || !canBeAtomic(*object, repairs.unit.ast))
    return false;
  if (event.writes
          ? !assignment || assignment->getOpcode() != BO_Assign || event.statement < 0 ||
                repairs.graph.statements[event.statement].syntax != assignment ||
                repairs.syntaxIndex.slotOf(*assignment) == edit::SyntaxIndex::Slot::Other ||
                dependsOnOrder(*assignment, repairs.unit.ast)
          : !repairs.syntaxIndex.isOnlyLoaded(*object))
    return false;
  if (repairs.mayHaveOtherType(*object))
    return false;
  if (repairs.mayBeOnOwnObject(fault.event, *object))
    return repairs.refuse(RepairVerdict::OwnObject);

  StringRef reference = repairs.referenceName();
  StringRef scope = scopeName(fault.scope);
  StringRef operation = assignment ? "store" : "load";
  std::optional<std::string> library =
      repairs.libraryPrefix(repairs.functionOf(event.call, fault.event), *object,
                            {reference, scope, operation, "relaxed"});
  std::optional<edit::TokenSpan> target = repairs.unit.locator.span(*object);
  std::optional<edit::TokenSpan> value =
      assignment ? repairs.unit.locator.span(*assignment->getRHS()) : target;
  if (!library || !target || !value)
    return false;
  const source::SourceText &text = *target->text;
  std::string call = llvm::formatv(", {0}{1}).{2}(", *library, scope, operation);
  std::string order = *library + "relaxed)";
  if (assignment) {
    // Only the `=` may stand between the two; a comment or a line break there is kept.
    if (value->first != target->last + 2)
      return false;
    std::string kept =
        (text.gapAfter(target->last).rtrim(" \t") + text.gapAfter(target->last + 1)).str();
    repairs.repair.edits.push_back({{text.path(), target->end()},
                                    value->begin() - target->end(),
                                    call + StringRef(kept).ltrim(" \t").str()});
  }
  repairs.repair.edits.push_back(prefixed(*target, *library + reference.str() + "("));
  repairs.repair.edits.push_back(
      {{text.path(), value->end()}, 0, (assignment ? ", " : call) + order});
  repairs.includeLibraryFor(*object);
  repairs.amend(fault.event).mode = AccessMode::Atomic;
  repairs.amend(fault.event).scope = fault.scope;
  return true;
}

constexpr FaultKind plainPoll{plainAccessCheck, FaultKind::Proof::Race, wordPoll, makeAtomic};
constexpr FaultKind hoistedPoll{plainAccessCheck, FaultKind::Proof::None, wordHoistedPoll, nullptr};
constexpr FaultKind plainSignal{plainAccessCheck, FaultKind::Proof::Race, wordSignal, makeAtomic};
constexpr FaultKind plainRead{plainAccessCheck, FaultKind::Proof::Race, wordRead, makeAtomic};

Fault faultOfPoll(Search &search, const handoff::Signal &signal) {
  Fault fault{.event = signal.read,
              .scope = search.widestSpan(signal.read),
              .formalOnly = search.context[signal.read].mode == AccessMode::Uncached,
              .waitLoop = signal.waitLoop};
  for (EventId write : search.handOffs.writersOf(signal)) {
    fault.partner = write;
    fault.scope = std::max(fault.scope, search.handOffs.spanOf(write, signal.read).safe);
  }
  return fault;
}

/// A first guess for a compare-and-swap, or a peek that saves an atomic, may be stale.
bool onlyPrepares(analysis::AnalysisContext &context, EventId read, const Event &update) {
  return update.address == context[read].address &&
         (context.values.flowsFrom(update.expected, read) ||
          context.values.flowsFrom(update.guard, read));
}

/// The nearest update that a read can meet, with no barrier of both threads in between.
std::optional<Fault> findRace(Search &search, EventId read, analysis::Relation relation,
                              llvm::function_ref<bool(EventId)> isUpdate) {
  analysis::AnalysisContext &context = search.context;
  ThreadScope both =
      relation == analysis::Relation::OtherBlock ? ThreadScope::Cluster : ThreadScope::Warp;
  std::optional<Fault> fault;
  for (analysis::Direction direction :
       {analysis::Direction::Backward, analysis::Direction::Forward})
    context.flow.search({read}, direction, [&](const analysis::Step &step) {
      const Event &event = context[step.event];
      if (!fault && isUpdate(step.event))
        if (analysis::Conflict conflict = context.conflicts.between(step.event, read, relation);
            conflict.isPossible())
          fault = {.event = read,
                   .scope = search.widestSpan(read),
                   .formalOnly = true,
                   .partner = step.event,
                   .conflict = conflict};
      return !fault && event.kind != Event::Kind::Unknown &&
             !(event.waits() && event.scope >= both);
    });
  return fault;
}

std::optional<Fault> findRacingRead(Search &search, EventId read) {
  analysis::AnalysisContext &context = search.context;
  llvm::ArrayRef<EventId> strong = context.sharing.aliasesBeside(read, analysis::Among::Strong);
  auto updates = [&](EventId id) {
    return context[id].mode == AccessMode::Atomic && context[id].writes;
  };
  if (!context.budget.spend(strong.size()) || llvm::none_of(strong, updates) ||
      llvm::any_of(
          strong,
          [&](EventId id) { return updates(id) && onlyPrepares(context, read, context[id]); }) ||
      search.handOffs.deliveredTo(read))
    return std::nullopt;
  auto isUpdate = [&](EventId id) { return updates(id) && llvm::binary_search(strong, id); };
  std::optional<Fault> fault;
  if (!context.locations.of(context[read]).isShared())
    fault = findRace(search, read, analysis::Relation::OtherBlock, isUpdate);
  return fault ? fault : findRace(search, read, analysis::Relation::SameBlock, isUpdate);
}

void examineRead(Search &search, EventId read) {
  analysis::Budget &budget = search.context.budget;
  budget.workOnStrict(search.context[read].entry);
  if (!budget.isSpent()) {
    std::optional<Fault> fault = findRacingRead(search, read);
    if (budget.isSpent()) {
      fault = {.event = read, .formalOnly = true, .conflict = analysis::outOfBudget};
      search.handOffs.forget();
    }
    search.report(plainRead, fault);
  }
  budget.workOn(search.context[read].entry);
}

} // namespace

void examine(Search &search, EventId access) {
  const Event &event = search.context[access];
  const handoff::Signal *signal = search.signals.find(access);
  if (event.isStrong()) {
    if (event.mayBeHoisted && signal && signal->waits())
      search.report(hoistedPoll, faultOfPoll(search, *signal));
    return;
  }
  if (const handoff::Signal *wait = event.writes ? search.waitFor(access) : nullptr)
    search.report(plainSignal, Fault{.event = access,
                                     .scope = search.handOffs.spanOf(access, wait->read).safe,
                                     .partner = wait->read,
                                     .side = handoff::Side::Release});
  if (signal)
    search.report(plainPoll, faultOfPoll(search, *signal));
  else if (event.reads && !search.context.isHosts(access))
    examineRead(search, access);
}

} // namespace fencelint::ordering::plainAccess
