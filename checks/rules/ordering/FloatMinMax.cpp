// fencelint-float-minmax: a float minimum or maximum that an integer atomic gets wrong.

#include "checks/analysis/Signs.h"
#include "checks/rules/ordering/FloatExtremum.h"

#include "clang/AST/Expr.h"

namespace fencelint::ordering::floatMinMax {
namespace {

constexpr llvm::StringLiteral advice = "use fetch_min or fetch_max of an atomic_ref to the float";

Wording wordNegative(const Fault &, const Event &) {
  return {"this atomic compares a float's bits as an integer, which puts negative values in the "
          "wrong order",
          advice.str()};
}

Wording wordZero(const Fault &, const Event &) {
  return {
      "a comparison with zero picks this integer atomic, but the sign bit has to: -0.0 equals 0.0, "
      "so one of them takes the wrong branch and gives a wrong result",
      advice.str()};
}

// One atomic does not show what is meant: it may count on the integers' order, or on a NaN that
// wins.
constexpr FaultKind negativeValue{floatMinMaxCheck, FaultKind::Proof::None, wordNegative, nullptr};
constexpr FaultKind signedZero{floatMinMaxCheck, FaultKind::Proof::None, wordZero,
                               useFloatExtremum};

using Valuation = llvm::DenseMap<TermId, std::optional<int64_t>>;

/// The value of a term, where the `known` bits of the float `number` decide it.
std::optional<int64_t> valueFor(const Terms &terms, TermId id, TermId number, Valuation &known) {
  Term term = terms[id];
  if (auto found = known.find(id); found != known.end())
    return found->second;
  if (!id || term.op == Op::Constant)
    return term.value;
  if (!isComputed(term.op) || term.op == Op::Select || (id < number))
    return std::nullopt;
  std::optional<int64_t> a = valueFor(terms, term.a, number, known);
  std::optional<int64_t> b = a ? valueFor(terms, term.b, number, known) : std::nullopt;
  if (!b || (term.op != Op::FloatLess && term.op != Op::FloatEqual))
    return known[id] = b ? fold(term.op, term.type, *a, *b) : std::nullopt;
  auto asFloat = [&](int64_t value) {
    return term.type.bits == 32 ? llvm::bit_cast<float>(static_cast<int32_t>(value))
                                : llvm::bit_cast<double>(value);
  };
  return known[id] =
             term.op == Op::FloatLess ? asFloat(*a) < asFloat(*b) : asFloat(*a) == asFloat(*b);
}

/// By a function such as `signbit`, or against a bound that is passed in.
bool mayTestSign(const Terms &terms, TermId condition, TermId number) {
  bool tests = false;
  walk(terms, condition, [&](TermId part, TermStack &) {
    Term term = terms[part];
    tests |= term.a == number && (term.op == Op::Other ||
                                  (term.op == Op::FloatLess && terms[term.b].op == Op::Parameter));
    tests |= term.b == number && term.op == Op::FloatLess && terms[term.a].op == Op::Parameter;
    return part > number;
  });
  return tests;
}

/// Whether an atomic runs for a value. False too if that cannot be told.
bool runsFor(analysis::AnalysisContext &context, const Event &atomic, double value) {
  const Terms &terms = context.graph.terms;
  int64_t bits = atomic.size == sizeof(float) ? llvm::bit_cast<int32_t>(static_cast<float>(value))
                                              : llvm::bit_cast<int64_t>(value);
  Valuation known{{atomic.value, bits}};
  bool runs = true;
  walk(terms, atomic.guard, [&](TermId part, TermStack &) {
    if (terms[part].op == Op::Guard || terms[part].op == Op::And)
      return true;
    std::optional<int64_t> outcome = valueFor(terms, part, atomic.value, known);
    runs &= outcome ? *outcome != 0 : !mayTestSign(terms, part, atomic.value);
    return false;
  });
  return runs;
}

} // namespace

void examine(Search &search, EventId access) {
  analysis::AnalysisContext &context = search.context;
  const Event &atomic = context[access];
  const auto *call = llvm::dyn_cast_if_present<clang::CallExpr>(atomic.syntax);
  if (!isExtremum(atomic.rmw) || !context.graph.floatBits.contains(atomic.value) ||
      context.graph.terms.constantOf(atomic.value) || !call || !call->getType()->isIntegerType())
    return;
  analysis::Sign sign = analysis::signOf(context, atomic.value);
  if (sign <= analysis::Sign::Never)
    return;
  // Signed integers order the floats whose sign bit is clear, and unsigned ones the others in
  // reverse.
  bool isSigned = call->getType()->isSignedIntegerType();
  Fault fault{.event = access};
  for (EventId other : context.sharing.aliasesBeside(access, analysis::Among::Strong))
    if (const Event &twin = context[other];
        context.budget.spend() && other != access && isExtremum(twin.rmw) &&
        twin.address == atomic.address && twin.value == atomic.value && twin.call == atomic.call &&
        twin.guard != atomic.guard)
      fault.alternative = other;
  if (runsFor(context, atomic, -1) && (isSigned || runsFor(context, atomic, 1))) {
    // An unsigned minimum is the usual way to let every negative value lose.
    const clang::FunctionDecl *callee = call->getDirectCallee();
    bool dropsNegatives = !isSigned && callee &&
                          llvm::StringRef(callee->getNameAsString()).contains_insensitive("min");
    if (sign == analysis::Sign::Either && !fault.alternative && !dropsNegatives)
      search.report(negativeValue, fault);
  } else if (fault.alternative && runsFor(context, atomic, isSigned ? -0.0 : 0.0) &&
             runsFor(context, atomic, isSigned ? 1 : -1)) {
    search.report(signedZero, fault);
  }
}

} // namespace fencelint::ordering::floatMinMax
