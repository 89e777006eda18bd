#include "checks/rules/ordering/OrderingFindings.h"

#include "checks/rules/ordering/NotAnalysed.h"
#include "checks/rules/ordering/Repairs.h"
#include "checks/rules/ordering/TraceTable.h"
#include "checks/rules/ordering/Wording.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Decl.h"
#include "clang/AST/Expr.h"

namespace fencelint::ordering {
namespace {

Finding present(const Fault &fault, const Position &at, const EventGraph &graph,
                edit::EventLocator &locator) {
  Wording wording = fault.kind->word(fault, graph.events[fault.event]);
  Finding finding{.check = fault.kind->check.str(),
                  .at = at,
                  .message = wording.message,
                  .formalOnly = fault.formalOnly};
  for (const auto &[event, message] : evidenceFor(fault, graph))
    if (std::optional<Position> place = locator.position(event))
      finding.notes.push_back({*place, message});
  if (fault.comparison)
    if (std::optional<Position> place = locator.position(fault.comparison->syntax->getExprLoc()))
      finding.notes.push_back({*place, "the comparison is here"});
  finding.notes.push_back({at, wording.advice});
  std::set<Exposure> exposures;
  for (const UnorderedAccess &access : fault.unordered) {
    std::vector<Position> trail = locator.trail(access.event, fault.event);
    if (access.lacksFence)
      exposures.insert({Exposure::Lack::Fence, trail, access.formalOnly});
    if (access.lacksBarrier)
      exposures.insert({Exposure::Lack::Barrier, trail, access.formalOnly});
  }
  finding.exposures.assign(exposures.begin(), exposures.end());
  return finding;
}

std::set<unsigned> faultyEntries(const Diagnosis &diagnosis, const EventGraph &graph) {
  std::set<unsigned> entries(diagnosis.abandoned.begin(), diagnosis.abandoned.end());
  for (const Fault &fault : llvm::concat<const Fault>(diagnosis.faults, diagnosis.doubts))
    for (std::optional<EventId> event : {std::optional(fault.event), fault.partner})
      if (event)
        entries.insert(graph.events[*event].entry);
  return entries;
}

} // namespace

OrderingFindings findOrderingFaults(analysis::AnalysisContext &context,
                                    const edit::UnitSyntax &unit) {
  const EventGraph &graph = context.graph;
  edit::EventLocator &locator = unit.locator;
  Search search(context);
  Diagnosis diagnosis = search.diagnose();
  FaultProofs proofs(search, diagnosis);
  std::optional<Repairs> repairs;
  if (!diagnosis.faults.empty())
    repairs.emplace(unit, context, diagnosis, proofs);

  std::map<const FaultKind *, std::set<EventId>> guilty;
  for (const Fault &fault : diagnosis.faults)
    guilty[fault.kind].insert(fault.event);

  std::vector<Finding> findings = findNotAnalysed(diagnosis, graph, locator);
  for (const Fault &fault : diagnosis.faults) {
    // A wrong retry test is wrong for every caller.
    unsigned level = fault.comparison ? 0 : locator.levelOf(fault.event, guilty[fault.kind]);
    std::optional<Position> at = locator.position(fault.event, level);
    if (!at || !locator.isUsers(fault.event))
      continue;
    Finding &finding = findings.emplace_back(present(fault, *at, graph, locator));
    context.budget.workOn(graph.events[fault.event].entry);
    auto [repair, verdict] = repairs->mend(fault, level);
    // Every repair is written with the library, which needs C++11.
    if (unit.ast.getLangOpts().CPlusPlus11 && !context.budget.isSpent())
      finding.repair = std::move(repair);
    if (verdict)
      finding.notes.insert(finding.notes.end() - 1, {*at, whyWithheld(*verdict).str()});
    finding.trace = tabulate(proofs.badExecution(fault), locator, unit.files);
    if (fault.conflict)
      finding.trace += explain(*fault.conflict);
  }
  context.budget.workOnUnit();
  return {std::move(findings), faultyEntries(diagnosis, graph)};
}

} // namespace fencelint::ordering
