// Decides whether a barrier can be put beside a statement without a hang.

#pragma once

#include "checks/rules/ordering/Search.h"
#include "checks/unseen/UnseenCode.h"

namespace fencelint::ordering {

enum class Where { Before, After };

/// Both answers cover every copy of a statement: each call of its function, and each instantiation.
class BarrierSafety {
public:
  BarrierSafety(Search &search, unseen::UnseenCode &unseenCode)
      : search(search), context(search.context), unseenCode(unseenCode),
        anyShapes(context.graph, /*allowsOtherLaunches=*/true),
        anyLaunch(context.graph, context.budget, context.values, context.forms, context.locations,
                  anyShapes, context.sharing),
        anyThreads(context.graph, context.values, context.conditions, anyShapes) {}

  /// The barrier that joins the threads of a fault, whatever the size of their block.
  ThreadScope scopeFor(const Fault &fault);

  /// Whether all threads of a block reach a statement together, in every build.
  bool isReachedByAll(const Statement &statement);
  /// Whether a barrier would make a signal depend on a wait that it does not depend on yet. That
  /// wait may in turn be for the signal, in this block or by way of others.
  bool mayHoldUpSignal(const Statement &statement, Where where);

private:
  std::vector<const Statement *> copiesOf(const Statement &statement) const;
  bool mayChangeUnder(EventId read);
  bool endsByItself(EventId update, const Loop &loop);
  bool mayBlock(EventId event);
  bool mayUnblock(EventId event, bool isPeerUnseen);
  bool dependsAlready(EventId signal, EventId wait);

  Search &search;
  analysis::AnalysisContext &context;
  unseen::UnseenCode &unseenCode;
  // Another build or another unit may launch a kernel with other sizes.
  analysis::Shapes anyShapes;
  analysis::Conflicts anyLaunch;
  analysis::Threads anyThreads;
};

} // namespace fencelint::ordering
