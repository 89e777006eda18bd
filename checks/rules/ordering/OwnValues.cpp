#include "checks/rules/ordering/OwnValues.h"

#include "checks/ir/Evaluator.h"

namespace fencelint::ordering {

using analysis::Divergent;

std::vector<int64_t> valuesByIndex(analysis::AnalysisContext &context, const Polynomial &sum,
                                   unsigned entry) {
  Terms &terms = context.graph.terms;
  Polynomial own = sum;
  std::erase_if(own, [&](const auto &summand) {
    return !summand.first.empty() && llvm::none_of(summand.first, [&](TermId atom) {
      return context.values.has(atom, Divergent);
    });
  });
  TermId term = own.toTerm(terms);
  // The guess is then only for the block's index and the grid's size.
  bool isOfIndices = llvm::all_of(Evaluator(terms, term).leaves(), [&](TermId leaf) {
    return analysis::isLaunchRegister(terms[leaf].op);
  });
  return context.threads.evaluate(term, entry, isOfIndices ? std::optional(1) : std::nullopt);
}

bool isPassedOn(analysis::AnalysisContext &context, llvm::ArrayRef<TermId> terms,
                llvm::function_ref<bool(TermId)> counts) {
  bool isFound = false;
  walk(context.graph.terms, terms, [&](TermId part, TermStack &) {
    if (!context.values.has(part, analysis::ByStrongRead))
      return false;
    isFound |= (context.graph.terms[part].op == Op::Spread ||
                !context.values.sharedWrites(part).empty()) &&
               (!counts || counts(part));
    return true;
  });
  return isFound;
}

std::optional<int64_t> stepOf(const Event &update, const Terms &terms) {
  if (!update.writes || !counts(update.rmw))
    return std::nullopt;
  std::optional<int64_t> step = update.rmw == RmwKind::Wrap ? 1 : terms.constantOf(update.value);
  return step && update.rmw == RmwKind::Subtract ? -*step : step;
}

bool countsDown(const Event &update, const Terms &terms) {
  std::optional<int64_t> step = stepOf(update, terms);
  return step ? *step < 0 : update.rmw == RmwKind::Subtract;
}

bool isTicket(analysis::AnalysisContext &context, TermId value) {
  const Terms &terms = context.graph.terms;
  // A narrow type would give out the same ticket again.
  auto unconverted = [&](TermId term) {
    while (llvm::is_contained({Op::Extend, Op::Truncate}, terms[term].op) &&
           terms[term].type.bits >= 32)
      term = terms[term].a;
    return term;
  };
  auto drawOf = [&](TermId term) {
    const Event *draw = accessOf(context.graph, unconverted(term));
    return draw && stepOf(*draw, terms).value_or(0) != 0 &&
                   !context.values.has(draw->address, Divergent | analysis::ByIteration)
               ? draw
               : nullptr;
  };
  Term term = terms[unconverted(value)];
  if (term.op != Op::LoopValue)
    return drawOf(value);
  const Event *first = drawOf(term.a);
  const Event *next = drawOf(term.b);
  return first && next && first->address == next->address &&
         stepOf(*first, terms) == stepOf(*next, terms);
}

bool isOwnValue(analysis::AnalysisContext &context, const Polynomial &value, TermId whole,
                unsigned entry) {
  Polynomial sum = value;
  size_t tickets = isPassedOn(context, whole) ? 0 : std::erase_if(sum, [&](const auto &summand) {
    return summand.first.size() == 1 && isTicket(context, summand.first[0]);
  });
  std::vector<int64_t> rest = valuesByIndex(context, sum, entry);
  size_t different = std::set(rest.begin(), rest.end()).size();
  return !rest.empty() &&
         (tickets == 0 ? different == rest.size() : tickets == 1 && different == 1);
}

bool isSameInWarp(analysis::AnalysisContext &context, const Polynomial &sum, unsigned entry) {
  Terms &terms = context.graph.terms;
  return llvm::all_of(sum.atoms(), [&](TermId atom) {
    Term term = terms[terms.unconverted(atom)];
    if (!context.values.has(atom, Divergent))
      return true;
    if (term.op == Op::Loaded)
      return isSameInWarp(context, context.locations.of(term.a).offset, entry);
    return context.shapes.of(entry).hasFixedWarps() &&
           analysis::isSameInEachWarp(valuesByIndex(context, {{{atom}, 1}}, entry));
  });
}

bool isNewEachRound(analysis::AnalysisContext &context, EventId access) {
  llvm::SmallVector<int, 4> loops = context.flow.loopsAround(access);
  Polynomial rest = context.locations.of(context[access]).offset;
  return loops.size() == 1 && rest.erase({context.graph.terms.make(Op::Iteration, loops[0])}) > 0 &&
         !context.values.has(rest.toTerm(context.graph.terms), Divergent | analysis::ByIteration);
}

} // namespace fencelint::ordering
