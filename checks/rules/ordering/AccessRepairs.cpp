// Repairs that change how an ordinary load or store is made.

#include "checks/rules/ordering/Repairs.h"
#include "checks/rules/ordering/Wording.h"
#include "checks/source/Dialect.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/Expr.h"
#include "llvm/Support/FormatVariadic.h"

namespace fencelint::ordering {
namespace {

using namespace clang;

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

} // namespace

// The operands stay in place, so the legacy calls within them can be rewritten too.
bool Repairs::makeAtomic(const Fault &fault) {
  const Event &event = graph.events[fault.event];
  const auto *assignment = event.writes ? dyn_cast<BinaryOperator>(event.syntax) : nullptr;
  const Expr *object = assignment ? assignment->getLHS() : dyn_cast<Expr>(event.syntax);
  if (!object || !canBeAtomic(*object, context.ast))
    return false;
  if (event.writes ? !assignment || assignment->getOpcode() != BO_Assign || event.statement < 0 ||
                         graph.statements[event.statement].syntax != assignment ||
                         syntaxIndex.slotOf(*assignment) == edit::SyntaxIndex::Slot::Other ||
                         dependsOnOrder(*assignment, context.ast)
                   : !syntaxIndex.isOnlyLoaded(*object))
    return false;
  // Only a word can be polled, but a template may read or store anything.
  if (fault.kind != Fault::Kind::PlainPoll && syntaxIndex.hasDependentType(*object))
    return false;

  StringRef reference =
      source::mayPrecedeCxx17(context.preprocessor) ? "make_atomic_ref" : "atomic_ref";
  StringRef scope = scopeName(fault.scope);
  StringRef operation = assignment ? "store" : "load";
  std::optional<std::string> library = libraryPrefix(functionOf(event.call, fault.event), *object,
                                                     {reference, scope, operation, "relaxed"});
  std::optional<edit::TokenSpan> target = context.locator.span(*object);
  std::optional<edit::TokenSpan> value =
      assignment ? context.locator.span(*assignment->getRHS()) : target;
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
    repair.edits.push_back({{text.path(), target->end()},
                            value->begin() - target->end(),
                            call + StringRef(kept).ltrim(" \t").str()});
  }
  repair.edits.push_back(prefixed(*target, *library + reference.str() + "("));
  repair.edits.push_back({{text.path(), value->end()}, 0, (assignment ? ", " : call) + order});
  includeLibraryFor(*object);
  amend(fault.event).mode = AccessMode::Atomic;
  amend(fault.event).scope = fault.scope;
  return true;
}

bool Repairs::bypassReadOnlyCache(const Fault &fault) {
  const Event &load = graph.events[*fault.after];
  const auto *call = dyn_cast_if_present<CallExpr>(load.syntax);
  // Through a `__restrict__` pointer the compiler would choose that cache by itself.
  if (!call || call->getNumArgs() != 1 ||
      context.locator.levelOf(*fault.after, readOnlyLoads) > 0 ||
      llvm::any_of(graph.entries[load.entry].parameters, [&](TermId parameter) {
        return graph.terms[parameter].op == Op::Parameter &&
               graph.symbols[graph.terms[parameter].value].isRestricted;
      }))
    return false;
  std::optional<edit::TokenSpan> span = context.locator.span(*call);
  if (!span || span->text->spelling(span->first) != "__ldg" || !call->getRParenLoc().isFileID() ||
      !call->getArg(0)->IgnoreImpCasts()->getType()->isPointerType())
    return false;
  amend(*fault.after).mode = AccessMode::Plain;
  const source::SourceText &text = *span->text;
  const auto *address = dyn_cast<UnaryOperator>(call->getArg(0)->IgnoreImpCasts());
  if (address && address->getOpcode() == UO_AddrOf && text.spelling(span->first + 2) == "&") {
    repair.edits.push_back(
        edit::TokenSpan{span->file, &text, span->first, span->first + 2}.replacedBy("("));
    return true;
  }
  repair.edits.push_back(
      edit::TokenSpan{span->file, &text, span->first, span->first}.replacedBy("(*"));
  repair.edits.push_back(
      edit::TokenSpan{span->file, &text, span->last, span->last}.replacedBy("))"));
  return true;
}

} // namespace fencelint::ordering
