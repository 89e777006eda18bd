#include "checks/rules/tighten/TightenFindings.h"

#include "checks/rules/tighten/Visibility.h"
#include "checks/rules/tighten/WrittenCalls.h"

namespace fencelint::tighten {

std::vector<Finding> findTightenings(analysis::AnalysisContext &context,
                                     std::set<unsigned> faultyEntries,
                                     const edit::UnitSyntax &unit) {
  if (llvm::none_of(context.graph.events, [](const Event &event) {
        return event.kind == Event::Kind::Fence || event.mode == AccessMode::Atomic;
      }))
    return {};
  SourceFacts facts = readSourceFacts(context.graph, unit.ast, unit.files);
  facts.faultyEntries = std::move(faultyEntries);
  WrittenCalls calls(TighteningAnalysis::measure(context, facts), context.graph, unit);
  std::vector<Finding> findings;
#define FENCELINT_ROW(id, name, on) llvm::append_range(findings, id::examine(calls));
  FENCELINT_TIGHTENING_CHECKS(FENCELINT_ROW)
#undef FENCELINT_ROW
  return findings;
}

} // namespace fencelint::tighten
