#include "checks/analysis/Solver.h"

#include "checks/core/Limits.h"
#include "checks/ir/Evaluator.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/ScopeExit.h"

#include <z3++.h>

namespace fencelint::analysis {
namespace {

using Answer = Conflict::Answer;
using Doubt = Conflict::Doubt;

/// Each term is a vector of 64 bits, as `fold` has it. A context serves one formula, so that no
/// answer depends on the questions before it.
class Encoding {
public:
  Encoding(const Formula &formula, const Terms &terms)
      : terms(terms), firstByte(formula.firstByte),
        parts(terms, {formula.holds, formula.isSmall, firstByte}), bounds(context),
        divisors(context) {
    for (TermId id : parts.parts())
      encoded.emplace(id, encode(terms[id]));
  }

  /// With `isSmall`, it also fills in a witness.
  z3::check_result check(TermId holds, TermId isSmall, unsigned work, Conflict &conflict) {
    z3::solver solver(context, "QF_BV");
    solver.set("rlimit", work);
    solver.add(z3::mk_and(bounds) && encoded.at(holds) != 0);
    if (isSmall)
      solver.add(z3::mk_and(divisors) && encoded.at(isSmall) != 0);
    z3::check_result result = solver.check();
    z3::stats statistics = solver.statistics();
    for (unsigned index = 0; index < statistics.size(); ++index)
      if (statistics.key(index) == "rlimit count" && statistics.is_uint(index))
        used = statistics.uint_value(index);
    if (result != z3::sat || !isSmall)
      return result;
    auto valueOf = [&, model = solver.get_model()](TermId id) {
      return static_cast<int64_t>(model.eval(encoded.at(id), true).get_numeral_uint64());
    };
    for (TermId leaf : parts.leaves())
      Formula::record(terms[leaf].value, valueOf(leaf), conflict.witness);
    conflict.firstByte = valueOf(firstByte);
    return result;
  }

  unsigned workUsed() const { return used; }
  bool divides() const { return !divisors.empty(); }

private:
  z3::expr number(int64_t value) { return context.bv_val(value, 64); }
  z3::expr flag(const z3::expr &condition) { return z3::ite(condition, number(1), number(0)); }

  z3::expr variable(const Term &term) {
    unsigned bits = term.a ? std::max(1U, llvm::Log2_64_Ceil(terms[term.a].value)) : 64;
    z3::expr value = z3::zext(
        context.constant(context.int_symbol(static_cast<int>(term.value)), context.bv_sort(bits)),
        64 - bits);
    if (term.a)
      bounds.push_back(z3::ult(value, number(terms[term.a].value)));
    return value;
  }

  z3::expr encode(const Term &term) {
    switch (term.op) {
    case Op::Constant:
      return number(term.value);
    case Op::Free:
      return variable(term);
    case Op::Select:
      return z3::ite(encoded.at(term.a) != 0, encoded.at(term.b), encoded.at(term.c));
    case Op::Not:
      return flag(encoded.at(term.a) == 0);
    case Op::And:
      return flag(encoded.at(term.a) != 0 && encoded.at(term.b) != 0);
    case Op::Or:
      return flag(encoded.at(term.a) != 0 || encoded.at(term.b) != 0);
    default:
      break;
    }
    unsigned bits = term.type.bits;
    z3::expr a = encoded.at(term.a).extract(bits - 1, 0);
    if (!term.b)
      return term.op == Op::Extend && !term.type.isSigned ? z3::zext(a, 64 - bits)
                                                          : z3::sext(a, 64 - bits);
    z3::expr b = encoded.at(term.b).extract(bits - 1, 0);
    if (term.op == Op::Equal || term.op == Op::Less)
      return flag(term.op == Op::Equal ? a == b : term.type.isSigned ? a < b : z3::ult(a, b));
    if ((term.op == Op::Divide || term.op == Op::Remainder) && !terms.constantOf(term.b))
      divisors.push_back(b != 0);
    return z3::sext(calculate(term, a, b), 64 - bits);
  }

  static z3::expr calculate(const Term &term, const z3::expr &a, const z3::expr &b) {
    bool isSigned = term.type.isSigned;
    switch (term.op) {
    case Op::Add:
      return a + b;
    case Op::Multiply:
      return a * b;
    case Op::Divide:
      return isSigned ? a / b : z3::udiv(a, b);
    case Op::Remainder:
      return isSigned ? z3::srem(a, b) : z3::urem(a, b);
    case Op::BitAnd:
      return a & b;
    case Op::BitOr:
      return a | b;
    case Op::BitXor:
      return a ^ b;
    case Op::ShiftLeft:
      return z3::shl(a, b);
    case Op::ShiftRight:
      return isSigned ? z3::ashr(a, b) : z3::lshr(a, b);
    default:
      llvm_unreachable("a formula has no other operator");
    }
  }

  const Terms &terms;
  TermId firstByte;
  Evaluator parts;
  z3::context context;
  z3::expr_vector bounds;
  z3::expr_vector divisors;
  std::map<TermId, z3::expr> encoded;
  unsigned used = 0; ///< By the context, over all its checks.
};

} // namespace

unsigned countProducts(const Formula &formula, const Terms &terms) {
  Evaluator parts(terms, formula.holds);
  return llvm::count_if(parts.parts(), [&](TermId id) {
    return llvm::is_contained({Op::Multiply, Op::Divide, Op::Remainder}, terms[id].op) &&
           !terms.constantOf(terms[id].b);
  });
}

Conflict solve(const Formula &formula, const Terms &terms, unsigned &work) {
  // Z3 does not count what it takes to make a context.
  constexpr unsigned overhead = 10'000;
  Encoding encoding(formula, terms);
  llvm::scope_exit charge([&] { work -= std::min(work, overhead + encoding.workUsed()); });
  Conflict found{Answer::Yes, "found by the solver"};
  z3::check_result result = encoding.check(formula.holds, formula.isSmall, work, found);
  if (result != z3::unsat)
    return result == z3::sat ? found
                             : Conflict{Answer::Unknown, "the solver gave up", Doubt::Limit};
  // The second question only sharpens the answer, so it gets little of the work.
  if ((terms.constantOf(formula.isSmall) && !encoding.divides()) ||
      encoding.check(formula.holds, 0, 1 + work / 10, found) == z3::unsat)
    return {Answer::No, "proved by the solver"};
  return {Answer::Unknown, "they meet only if an index is negative or very large", Doubt::Presumed};
}

} // namespace fencelint::analysis
