// fencelint-plain-access: a flag or a lock that is polled, set or read by an ordinary access.

#include "checks/rules/ordering/Repairs.h"
#include "checks/source/Dialect.h"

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

/// Whether an `atomic_ref` can refer to an object.
bool canBeAtomic(const Expr &object, const ASTContext &ast) {
  if (const auto *member = dyn_cast<MemberExpr>(object.IgnoreParens()))
    if (const auto *field = dyn_cast<FieldDecl>(member->getMemberDecl());
        field && (field->hasAttr<PackedAttr>() || field->getParent()->hasAttr<PackedAttr>() ||
                  field->getParent()->hasAttr<MaxFieldAlignmentAttr>()))
      return false;
  return object.isLValue() && object.getObjectKind() == OK_Ordinary &&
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
  // Only a word can be polled, but a template may read or store anything.
  if (fault.waitLoop < 0 && repairs.syntaxIndex.hasDependentType(*object))
    return false;

  StringRef reference =
      source::mayPrecedeCxx17(repairs.unit.preprocessor) ? "make_atomic_ref" : "atomic_ref";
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
  Fault fault{
      .event = signal.read, .scope = search.widestSpan(signal.read), .waitLoop = signal.waitLoop};
  for (EventId write : search.handOffs.writersOf(signal)) {
    fault.partner = write;
    fault.scope = std::max(fault.scope, search.handOffs.spanOf(write, signal.read).safe);
  }
  return fault;
}

/// The events that can run just before or after one, with no barrier over a scope in between.
class Phase {
public:
  Phase(analysis::AnalysisContext &context, EventId event, ThreadScope scope)
      : context(context), event(event),
        earlier(context.flow, {event}, analysis::Direction::Backward, passes(context, scope)),
        later(context.flow, {event}, analysis::Direction::Forward, passes(context, scope)) {}

  bool holds(EventId other) {
    return (context.flow.mayLead(other, event) && earlier.reaches(other)) ||
           (context.flow.mayLead(event, other) && later.reaches(other));
  }

private:
  static std::function<bool(analysis::Step &)> passes(analysis::AnalysisContext &context,
                                                      ThreadScope scope) {
    return [&context, scope](const analysis::Step &step) {
      const Event &passed = context[step.event];
      return passed.kind != Event::Kind::Unknown && !(passed.waits() && passed.scope >= scope);
    };
  }

  analysis::AnalysisContext &context;
  EventId event;
  analysis::Flow::Search earlier;
  analysis::Flow::Search later;
};

std::optional<Fault> findRacingRead(Search &search, EventId read) {
  analysis::AnalysisContext &context = search.context;
  std::vector<EventId> updates;
  for (EventId other : context.sharing.aliasesBeside(read, analysis::Among::Strong)) {
    const Event &update = context[other];
    if (!context.budget.spend() || update.mode != AccessMode::Atomic || !update.writes)
      continue;
    // A first guess for a compare-and-swap, or a peek that saves an atomic, may be stale.
    if (update.address == context[read].address &&
        (context.values.flowsFrom(update.expected, read) ||
         context.values.flowsFrom(update.guard, read)))
      return std::nullopt;
    updates.push_back(other);
  }
  if (updates.empty() || search.handOffs.deliveredTo(read))
    return std::nullopt;
  Phase inBlock(context, read, ThreadScope::Warp);
  Phase inGrid(context, read, ThreadScope::Cluster);
  bool isShared = context.locations.of(context[read]).isShared();
  for (EventId update : updates) {
    for (analysis::Relation relation :
         {analysis::Relation::OtherBlock, analysis::Relation::SameBlock}) {
      if (relation == analysis::Relation::OtherBlock ? isShared || !inGrid.holds(update)
                                                     : !inBlock.holds(update))
        continue;
      if (analysis::Conflict conflict = context.conflicts.between(update, read, relation);
          conflict.isPossible())
        return Fault{.event = read,
                     .scope = search.widestSpan(read),
                     .formalOnly = true,
                     .partner = update,
                     .conflict = conflict};
    }
  }
  return std::nullopt;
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
  else if (event.reads)
    search.report(plainRead, findRacingRead(search, access));
}

} // namespace fencelint::ordering::plainAccess
