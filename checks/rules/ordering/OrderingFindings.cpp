#include "checks/rules/ordering/OrderingFindings.h"

#include "checks/core/CheckNames.h"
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
  Wording wording = word(fault, graph);
  Finding finding{.check = wording.check.str(),
                  .at = at,
                  .message = wording.message,
                  .formalOnly = fault.formalOnly};
  for (const auto &[event, message] : wording.evidence)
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
  std::set<unsigned> entries;
  for (const Fault &fault : diagnosis.faults)
    for (std::optional<EventId> event : {std::optional(fault.event), fault.partner})
      if (event)
        entries.insert(graph.events[*event].entry);
  for (auto [index, entry] : llvm::enumerate(graph.entries))
    if (llvm::is_contained(diagnosis.abandoned, entry.function))
      entries.insert(index);
  return entries;
}

} // namespace

OrderingFindings findOrderingFaults(analysis::AnalysisContext &context,
                                    const edit::UnitSyntax &unit) {
  const EventGraph &graph = context.graph;
  edit::EventLocator &locator = unit.locator;
  Diagnosis diagnosis = diagnose(context);
  context.flow.renewBudget();
  std::optional<FaultProofs> proofs;
  std::optional<Repairs> repairs;
  if (!diagnosis.faults.empty())
    repairs.emplace(Repairs::Context{unit, graph, diagnosis, proofs.emplace(context, diagnosis)});

  std::map<Fault::Kind, std::set<EventId>> guilty;
  for (const Fault &fault : diagnosis.faults)
    guilty[fault.kind].insert(fault.event);

  std::vector<Finding> findings;
  for (const Fault &fault : diagnosis.faults) {
    // A wrong retry test is wrong for every caller.
    unsigned level = fault.comparison ? 0 : locator.levelOf(fault.event, guilty[fault.kind]);
    std::optional<Position> at = locator.position(fault.event, level);
    if (!at || !locator.isUsers(fault.event))
      continue;
    Finding &finding = findings.emplace_back(present(fault, *at, graph, locator));
    auto [repair, verdict] = repairs->mend(fault, level);
    // Every repair is written with the library, which needs C++11.
    if (unit.ast.getLangOpts().CPlusPlus11)
      finding.repair = std::move(repair);
    if (verdict)
      finding.notes.insert(finding.notes.end() - 1, {*at, whyWithheld(*verdict).str()});
    finding.trace = tabulate(proofs->badExecution(fault), locator, unit.files);
  }
  for (const clang::FunctionDecl *function : diagnosis.abandoned)
    if (std::optional<Position> at = locator.position(function->getLocation()))
      findings.push_back(
          {.check = notAnalysedCheck.str(),
           .at = *at,
           .message = "the ordering in '" + function->getNameAsString() +
                      "' was not analysed: with its calls inlined, it is too large or too deep",
           .notes = {
               {*at, "review it by hand, and mark it NOLINT(" + notAnalysedCheck.str() + ")"}}});
  return {std::move(findings), faultyEntries(diagnosis, graph)};
}

} // namespace fencelint::ordering
