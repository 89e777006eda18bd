#include "checks/rules/ordering/Claims.h"

#include "checks/rules/ordering/OwnValues.h"

namespace fencelint::ordering {
namespace {

using analysis::AnalysisContext;

bool isOwnUpdate(AnalysisContext &context, EventId read, EventId access) {
  return context[read].writes && !isExtremum(context[read].rmw) &&
         !context.threads.hasMoreThreads(context[access], context[read]);
}

/// What a sum holds beside a ticket. Nothing if two tickets may give one sum, as by a remainder.
std::optional<Polynomial> beside(AnalysisContext &context, Polynomial sum, EventId ticket) {
  const Terms &terms = context.graph.terms;
  auto isDrawn = [&](TermId atom) { return context.values.flowsFrom(atom, ticket); };
  auto folds = [&](TermId atom) {
    return isDrawn(atom) && isComputed(terms[terms.unconverted(atom)].op);
  };
  if (llvm::any_of(sum.atoms(), folds))
    return std::nullopt;
  std::erase_if(sum, [&](const auto &summand) { return llvm::any_of(summand.first, isDrawn); });
  return sum;
}

/// Whether a later round may draw the same ticket: the counter wraps, or the loop sets it back or
/// goes on to another.
bool mayRecur(AnalysisContext &context, EventId ticket) {
  llvm::SmallVector<int, 4> loops = context.flow.loopsAround(ticket);
  if (loops.empty())
    return false;
  const Terms &terms = context.graph.terms;
  const Event &draw = context[ticket];
  auto setsBack = [&](EventId write) {
    return context.graph.loops[loops.back()].events.contains(write) &&
           (!counts(context[write].rmw) ||
            countsDown(context[write], terms) != countsDown(draw, terms));
  };
  return draw.rmw == RmwKind::Wrap ||
         llvm::any_of(context.sharing.aliasesBeside(ticket, analysis::Among::Writes), setsBack) ||
         (!context.values.has(draw.address, analysis::Divergent) &&
          context.values.has(draw.address, analysis::ByIteration));
}

/// Whether the loops that a thread runs with one ticket keep to what that ticket has reserved.
bool staysInReserve(AnalysisContext &context, EventId ticket, EventId access) {
  Terms &terms = context.graph.terms;
  const Polynomial &offset = context.locations.of(context[access]).offset;
  llvm::SmallVector<int, 4> sweeps = context.flow.loopsAround(access);
  llvm::erase_if(sweeps, [&](int loop) {
    return context.graph.loops[loop].events.contains(ticket) ||
           !variesIn(context.graph, context[access].address, loop);
  });
  if (sweeps.empty())
    return true;
  Monomial round{terms.make(Op::Iteration, sweeps.front())};
  auto drawn = offset.find({terms.make(Op::Read, ticket)});
  if (sweeps.size() > 1 || drawn == offset.end() || !offset.contains(round))
    return false;
  return llvm::any_of(context.conditions.facts(context[access].guard), [&](auto fact) {
    Term test = terms[fact.first];
    if (!fact.second || test.op != Op::Less)
      return false;
    // The bytes that the loop has yet to go through, less those that the ticket has left.
    Polynomial excess;
    excess.add(context.forms.polynomialOf(test.b), offset.at(round));
    excess.add(context.forms.polynomialOf(test.a), -offset.at(round));
    excess.add(round, offset.at(round));
    excess.add(context.forms.polynomialOf(context[ticket].value), -drawn->second);
    return excess.isConstant() && excess.constant() <= 0;
  });
}

/// An update whose result is in an address.
struct Draw {
  EventId update;
  Polynomial rest; ///< Of the offset.
};

std::vector<Draw> drawsOf(AnalysisContext &context, EventId access) {
  std::vector<Draw> draws;
  for (EventId read : context.values.sources(context[access].address))
    if (isOwnUpdate(context, read, access) && !isBitwise(context[read].rmw) &&
        (!counts(context[read].rmw) ||
         (!mayRecur(context, read) && staysInReserve(context, read, access))))
      if (auto rest = beside(context, context.locations.of(context[access]).offset, read))
        draws.push_back({read, std::move(*rest)});
  return draws;
}

/// One word gives each thread a place of its own, but not the places around it. Two words may give
/// out the same, and so does one that counts both ways.
bool drawApart(AnalysisContext &context, EventId a, EventId b) {
  const Terms &terms = context.graph.terms;
  std::vector<Draw> others = drawsOf(context, b);
  return llvm::any_of(drawsOf(context, a), [&](const Draw &one) {
    return llvm::any_of(others, [&](const Draw &other) {
      const Event &first = context[one.update];
      const Event &second = context[other.update];
      if (one.update == other.update)
        return context[a].address == context[b].address;
      return first.address == second.address && one.rest == other.rest &&
             countsDown(first, terms) == countsDown(second, terms) &&
             !context.locations.of(context[a]).isShared();
    });
  });
}

/// An update, and a test of its result that one thread passes.
struct Win {
  EventId update;
  TermId test;
  bool truth;

  bool operator==(const Win &) const = default;
};

bool isPassedByOne(AnalysisContext &context, const Win &win) {
  const Event &update = context[win.update];
  Term test = context.graph.terms[win.test];
  if (!counts(update.rmw))
    return win.truth && (update.rmw != RmwKind::CompareAndSwap ||
                         llvm::is_contained({test.a, test.b}, update.expected));
  // How many come to a node of a tree is a matter of its data.
  if (context.values.has(update.address, analysis::ByMemory))
    return true;
  Polynomial difference = context.forms.polynomialOf(test.a);
  difference.add(context.forms.polynomialOf(test.b), -1);
  std::optional<Polynomial> wanted = beside(context, difference, win.update);
  return win.truth && wanted &&
         !context.values.has(wanted->toTerm(context.graph.terms),
                             analysis::ByThreadIndex | analysis::ByIteration) &&
         !mayRecur(context, win.update);
}

std::vector<Win> winsOf(AnalysisContext &context, EventId access) {
  std::vector<Win> wins;
  for (auto [test, truth] : context.conditions.facts(context[access].guard))
    if (context.graph.terms[test].op == Op::Equal)
      for (EventId read : context.values.sources(test))
        if (Win win{read, test, truth};
            isOwnUpdate(context, read, access) && isPassedByOne(context, win))
          wins.push_back(win);
  return wins;
}

/// Two that have won different words may run at once.
bool winApart(AnalysisContext &context, EventId a, EventId b) {
  bool isOnePlace = context[a].address == context[b].address;
  if (!isOnePlace && context.locations.of(context[a]).isShared())
    return false;
  std::vector<Win> others = winsOf(context, b);
  return llvm::any_of(winsOf(context, a), [&](const Win &one) {
    return llvm::any_of(others, [&](const Win &other) {
      const Event &update = context[one.update];
      bool excludes = isOnePlace ? one == other
                                 : one.update != other.update && !counts(update.rmw) &&
                                       update.address == context[other.update].address;
      return excludes && !context.conflicts.mayMeetUnderOtherWords(a, b, one.update, other.update);
    });
  });
}

} // namespace

bool areOwnPlaces(AnalysisContext &context, EventId a, EventId b) {
  return drawApart(context, a, b) || winApart(context, a, b);
}

} // namespace fencelint::ordering
