#include "checks/rules/ordering/Claims.h"

#include "checks/rules/ordering/OwnValues.h"

namespace fencelint::ordering {
namespace {

using analysis::AnalysisContext;

/// Whether a counter may give out a ticket again, because it wraps or is set back.
bool mayStartAgain(AnalysisContext &context, EventId draw) {
  const Terms &terms = context.graph.terms;
  auto setsBack = [&](EventId write) {
    bool goesOn = stepOf(context[write], terms) &&
                  countsDown(context[write], terms) == countsDown(context[draw], terms);
    return !goesOn && context.flow.leads(draw, write) && context.flow.leads(write, draw);
  };
  return context[draw].rmw == RmwKind::Wrap ||
         llvm::any_of(context.sharing.aliasesBeside(draw, analysis::Among::Writes), setsBack);
}

/// Whether a ticket that the thread drew is all that picks the place.
bool isAtTicket(AnalysisContext &context, const Event &access) {
  auto picks = [&](TermId atom) {
    return context.values.has(atom, analysis::Divergent | analysis::ByIteration);
  };
  Polynomial index = context.locations.of(access).offset;
  std::erase_if(index, [&](const auto &summand) { return llvm::none_of(summand.first, picks); });
  if (index.size() != 1 || isPassedOn(context, access.address))
    return false;
  const auto &[ticket, stride] = *index.begin();
  return ticket.size() == 1 && isTicket(context, ticket[0]) && std::abs(stride) >= access.size &&
         llvm::none_of(context.values.sources(ticket[0]), [&](EventId draw) {
           return counts(context[draw].rmw) && mayStartAgain(context, draw);
         });
}

/// Whether a test holds only where a compare-and-swap took a word that nothing gives back.
bool winsForGood(AnalysisContext &context, TermId test, EventId swap) {
  Terms &terms = context.graph.terms;
  const Event &claim = context[swap];
  std::optional<int64_t> vacant = terms.constantOf(claim.expected);
  auto keepsTaken = [&](EventId write) {
    std::optional<int64_t> value = terms.constantOf(context[write].value);
    return value != vacant && (write == swap || (value && !combines(context[write].rmw)));
  };
  return claim.rmw == RmwKind::CompareAndSwap && vacant &&
         test ==
             terms.apply(Op::Equal, terms.make(Op::Read, swap), claim.expected, terms[test].type) &&
         llvm::all_of(context.sharing.aliasesBeside(swap, analysis::Among::Writes), keepsTaken);
}

bool areOfOneWinner(AnalysisContext &context, EventId a, EventId b) {
  analysis::Facts others = context.conditions.facts(context[b].guard);
  return llvm::any_of(context.conditions.facts(context[a].guard), [&](auto fact) {
    return fact.second && analysis::holds(fact, others) &&
           llvm::any_of(context.values.sources(fact.first), [&](EventId swap) {
             return winsForGood(context, fact.first, swap) &&
                    !context.conflicts.mayMeetUnderOtherWords(a, b, swap, swap);
           });
  });
}

} // namespace

bool areOwnPlaces(AnalysisContext &context, EventId a, EventId b) {
  return (context[a].address == context[b].address && isAtTicket(context, context[a]) &&
          isAtTicket(context, context[b])) ||
         areOfOneWinner(context, a, b);
}

} // namespace fencelint::ordering
