// The conflict query: can two threads reach two accesses, and touch the same bytes?

#pragma once

#include "checks/analysis/Question.h"
#include "checks/analysis/Sharing.h"

namespace fencelint::analysis {

/// It says nothing of time: barriers and signals between the two are for the caller to judge.
class Conflicts {
public:
  Conflicts(EventGraph &graph, Budget &budget, Values &values, ClosedForms &forms,
            Locations &locations, const Shapes &shapes, Sharing &sharing)
      : graph(graph), budget(budget), values(values), forms(forms), locations(locations),
        shapes(shapes), sharing(sharing) {}

  Conflict between(EventId a, EventId b, Relation relation);
  bool mayMeet(EventId a, EventId b, Relation relation) {
    return between(a, b, relation).isPossible();
  }
  /// For two blocks, of which the first also runs `write` and the second `read`, on one word.
  Conflict across(EventId a, EventId b, EventId write, EventId read);
  /// Whether two threads may meet in `a` and `b`, though they mean different words by `write` and
  /// `read`. Nothing is presumed.
  bool mayMeetUnderOtherWords(EventId a, EventId b, EventId write, EventId read);
  /// If the first thread runs `a` under a guard in place of its own.
  Conflict under(TermId guard, EventId a, EventId b, Relation relation);
  /// For two threads that barriers keep in the same round of a loop, if it is given, and of those
  /// around it. Nothing is presumed.
  bool mayMeetInStep(int loop, EventId a, EventId b, Relation relation);
  /// For any two threads of a grid.
  bool mayMeet(EventId a, EventId b) {
    return mayMeet(a, b, Relation::OtherBlock) || mayMeet(a, b, Relation::SameBlock);
  }

  /// Whether it is proved that no two such threads meet in them.
  bool neverMeet(EventId a, EventId b, Relation relation) {
    return between(a, b, relation).answer == Conflict::Answer::No;
  }
  bool neverMeet(EventId a, EventId b) {
    return neverMeet(a, b, Relation::OtherBlock) && neverMeet(a, b, Relation::SameBlock);
  }

  /// Whether it is proved that no two threads of a block run two events of one entry point.
  bool areOfOneThread(EventId a, EventId b);
  /// Whether two different threads of one block may run them.
  bool mayShareBlock(EventId a, EventId b);

private:
  using Access = std::tuple<TermId, TermId, unsigned>; ///< An address, a guard and a size.

  bool areComparable(const Event &first, const Event &second);
  Footprint footprintOf(const Event &access);
  Conflict decide(const Question &question, unsigned entryPoint);

  EventGraph &graph;
  Budget &budget;
  Values &values;
  ClosedForms &forms;
  Locations &locations;
  const Shapes &shapes;
  Sharing &sharing;
  std::map<std::tuple<unsigned, Access, Access, Relation>, Conflict> answers;
  std::map<std::tuple<unsigned, int, Access, Access, Relation>, bool> inStep;
  std::map<std::pair<unsigned, std::array<Access, 4>>, Conflict> linked;
  std::map<std::tuple<unsigned, TermId, TermId>, bool> inOneBlock; ///< By guards.
  /// Formulas name their variables in order, so a template's instantiations share theirs.
  Terms formulas;
  std::map<std::tuple<TermId, TermId, TermId, bool>, Conflict> solved;
  /// What is left, by function and by whether it is for `Strict`.
  std::map<std::pair<const clang::FunctionDecl *, bool>, unsigned> solverWork;
};

} // namespace fencelint::analysis
