#include "checks/rules/ordering/FloatExtremum.h"

#include "checks/edit/CallSyntax.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/Support/FormatVariadic.h"

#include <cmath>

namespace fencelint::ordering {
namespace {

using namespace clang;

/// The one argument of a call such as `__float_as_int`; null for anything else.
const Expr *reinterpreted(const Stmt *syntax) {
  const auto *call = dyn_cast_if_present<CallExpr>(syntax);
  const FunctionDecl *callee = call ? call->getDirectCallee() : nullptr;
  return callee && callee->getIdentifier() && callee->getName().starts_with("__") &&
                 callee->getName().contains("_as_") && call->getNumArgs() == 1
             ? call->getArg(0)
             : nullptr;
}

bool findPath(const Stmt *from, const Stmt *to, std::vector<const Stmt *> &path) {
  if (!from || (from != to && llvm::none_of(from->children(), [&](const Stmt *child) {
                  return findPath(child, to, path);
                })))
    return false;
  path.push_back(from);
  return true;
}

/// One integer atomic, as the float operation that it stands for.
struct Form {
  const CallExpr *call;
  const Expr *pointer;
  const Expr *number;
  const Stmt *whole;                ///< With the conversion of its result, if it has one.
  std::vector<const Stmt *> around; ///< From the innermost outwards.
};

std::optional<Form> formOf(Repairs &repairs, EventId id) {
  const Event &event = repairs.graph.events[id];
  const auto *call = dyn_cast<CallExpr>(event.syntax);
  if (!call || call->getNumArgs() != 2 || isa<CXXMemberCallExpr>(call))
    return std::nullopt;
  Form form{call, call->getArg(0)->IgnoreParenCasts(),
            reinterpreted(call->getArg(1)->IgnoreParenImpCasts()), call};
  QualType type = form.pointer->getType()->getPointeeType();
  const ASTContext &ast = repairs.unit.ast;
  if (!form.number || type.isNull() || !ast.hasSameUnqualifiedType(type, form.number->getType()) ||
      !ast.hasSameUnqualifiedType(type, form.number->IgnoreImpCasts()->getType()) ||
      !type->isRealFloatingType() || type.isConstQualified() || form.pointer->HasSideEffects(ast) ||
      form.number->HasSideEffects(ast) || repairs.mayHaveOtherType(*form.pointer) ||
      repairs.mayHaveOtherType(*form.number) ||
      !findPath(repairs.functionOf(event.call, id).getBody(), call, form.around))
    return std::nullopt;
  std::erase_if(form.around, [&](const Stmt *outer) {
    return outer == call || isa<ParenExpr, ImplicitCastExpr>(outer);
  });
  if (reinterpreted(form.around.front()) &&
      ast.hasSameUnqualifiedType(cast<Expr>(form.around.front())->getType(), type)) {
    form.whole = form.around.front();
    form.around.erase(form.around.begin());
  } else if (repairs.syntaxIndex.slotOf(*call) == edit::SyntaxIndex::Slot::Other ||
             repairs.graph.statements[event.statement].syntax != call) {
    return std::nullopt;
  }
  return form;
}

std::optional<std::string> spellingOf(Repairs &repairs, const Stmt &syntax) {
  std::optional<edit::TokenSpan> span = repairs.unit.locator.span(syntax);
  return span ? std::optional(span->spelling()) : std::nullopt;
}

/// The conditional or the `if` whose two arms are the same but for these calls. `before` gets what
/// each arm has in front of its call, such as `return`.
const Stmt *branchOf(Repairs &repairs, const Form &one, const Form &other, std::string &before) {
  auto leadIn = [&](const Stmt *arm, const Form &form) -> std::optional<std::string> {
    if (const auto *block = dyn_cast_if_present<CompoundStmt>(arm))
      arm = block->size() == 1 ? block->body_front() : nullptr;
    const auto *value = dyn_cast_if_present<Expr>(arm);
    const auto *assignment = dyn_cast_if_present<BinaryOperator>(arm);
    if (const auto *result = dyn_cast_if_present<ReturnStmt>(arm))
      value = result->getRetValue();
    else if (assignment && assignment->getOpcode() == BO_Assign)
      value = assignment->getRHS();
    if (!value || value->IgnoreParenImpCasts() != form.whole)
      return std::nullopt;
    if (value == arm || !assignment)
      return value == arm ? "" : "return ";
    std::optional<std::string> target = spellingOf(repairs, *assignment->getLHS());
    return target ? std::optional(*target + " = ") : std::nullopt;
  };
  const Stmt *branch = *std::ranges::find_first_of(one.around, other.around);
  const auto *choice = dyn_cast<ConditionalOperator>(branch);
  const auto *statement = dyn_cast<IfStmt>(branch);
  if (!choice && (!statement || statement->getInit() || statement->hasVarStorage()))
    return nullptr;
  const auto *test = dyn_cast<BinaryOperator>(
      (choice ? choice->getCond() : statement->getCond())->IgnoreParenImpCasts());
  std::optional<std::string> first =
      leadIn(choice ? choice->getTrueExpr() : statement->getThen(), one);
  if (!test || !test->isRelationalOp() || test->HasSideEffects(repairs.unit.ast) || !first ||
      first != leadIn(choice ? choice->getFalseExpr() : statement->getElse(), other))
    return nullptr;
  before = *first;
  return branch;
}

std::string objectAt(const Expr &pointer, StringRef spelling) {
  const auto *address = dyn_cast<UnaryOperator>(&pointer);
  if (address && address->getOpcode() == UO_AddrOf && spelling.consume_front("&"))
    return spelling.ltrim().str();
  return isa<DeclRefExpr, MemberExpr>(pointer) && !pointer.getBeginLoc().isMacroID()
             ? "*" + spelling.str()
             : "*(" + spelling.str() + ")";
}

/// Whether something else may store a NaN in an atomic's word. The integers can keep one for good,
/// where the library's would replace it.
bool mayHoldNan(analysis::AnalysisContext &context, EventId atomic) {
  return llvm::any_of(
      context.sharing.aliasesAnywhere(atomic, analysis::Among::Writes), [&](EventId id) {
        const Event &write = context[id];
        std::optional<int64_t> bits = context.graph.terms.constantOf(write.value);
        if (!bits)
          return !isExtremum(write.rmw) || !context.graph.floatBits.contains(write.value);
        return write.size == sizeof(float)
                   ? std::isnan(llvm::bit_cast<float>(static_cast<int32_t>(*bits)))
                   : std::isnan(llvm::bit_cast<double>(*bits));
      });
}

} // namespace

bool useFloatExtremum(Repairs &repairs, const Fault &fault) {
  // The first is in the arm that runs if the test holds.
  std::optional<Form> first = formOf(repairs, std::min(fault.event, *fault.alternative));
  std::optional<Form> second = formOf(repairs, std::max(fault.event, *fault.alternative));
  if (repairs.level > 0 || !first || !second || mayHoldNan(repairs.context, fault.event))
    return false;
  auto isMaximum = [](const Form &form) {
    return form.call->getDirectCallee()->getName().contains("Max");
  };
  auto isSigned = [](const Form &form) { return form.call->getType()->isSignedIntegerType(); };
  bool takesLarger = isMaximum(*first) == isSigned(*first);
  std::string before;
  const Stmt *target = branchOf(repairs, *first, *second, before);
  // A NaN fails the test. It then always wins a signed maximum, and the library's would drop it.
  if (!target || isMaximum(*first) == isMaximum(*second) || isSigned(*first) == isSigned(*second) ||
      (takesLarger && isSigned(*second)) ||
      repairs.graph.events[fault.event].scope != repairs.graph.events[*fault.alternative].scope)
    return false;

  const Event &event = repairs.graph.events[fault.event];
  StringRef reference = repairs.referenceName();
  StringRef scope = scopeName(event.scope);
  StringRef operation = takesLarger ? "fetch_max" : "fetch_min";
  std::optional<std::string> library =
      repairs.libraryPrefix(repairs.functionOf(event.call, fault.event), *target,
                            {reference, scope, operation, "relaxed"});
  std::optional<edit::TokenSpan> span = repairs.unit.locator.span(*target);
  std::optional<std::string> pointer = spellingOf(repairs, *first->pointer);
  std::optional<std::string> number = spellingOf(repairs, *first->number);
  // A comment or a directive in it would be lost.
  if (!library || !span || !pointer || !number ||
      span->spelling().find_first_of("/#") != std::string::npos)
    return false;
  for (const Form *form : {&*first, &*second}) {
    std::optional<Position> at = edit::legacyNameOf(
        form->call, repairs.unit.facts, repairs.unit.sites, repairs.unit.ast.getSourceManager());
    if (!at || repairs.unit.sites.at(*at).verdict() != edit::Refusal::None)
      return false;
    repairs.repair.calls.push_back({.at = *at, .becomes = CallChange::Becomes::Replaced});
  }
  repairs.repair.edits.push_back(span->replacedBy(
      llvm::formatv("{0}{1}{2}({3}, {1}{4}).{5}({6}, {1}relaxed){7}", before, *library, reference,
                    objectAt(*first->pointer, *pointer), scope, operation, *number,
                    StringRef(span->spelling()).ends_with("}") ? ";" : "")));
  repairs.includeLibraryFor(*target);
  return true;
}

} // namespace fencelint::ordering
