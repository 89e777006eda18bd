#include "checks/ordering/OrderingFindings.h"

#include "checks/CheckNames.h"
#include "checks/events/GraphBuilder.h"
#include "checks/ordering/MergeFindings.h"
#include "checks/ordering/Repairs.h"
#include "checks/ordering/TraceTable.h"
#include "checks/ordering/Wording.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Decl.h"
#include "clang/AST/Expr.h"

namespace fencelint {
namespace {

Finding present(const Fault &fault, const Position &at, const EventGraph &graph, Sources &sources) {
  Wording wording = word(fault, graph);
  Finding finding{.check = wording.check.str(),
                  .at = at,
                  .message = wording.message,
                  .formalOnly = fault.formalOnly};
  for (const auto &[event, message] : wording.evidence)
    if (std::optional<Position> place = sources.position(event))
      finding.notes.push_back({*place, message});
  if (fault.comparison)
    if (std::optional<Position> place = sources.position(fault.comparison->syntax->getExprLoc()))
      finding.notes.push_back({*place, "the comparison is here"});
  finding.notes.push_back({at, wording.advice});
  std::set<Exposure> exposures;
  for (const UnorderedAccess &access : fault.unordered) {
    std::vector<Position> trail = sources.trail(access.event, fault.event);
    if (access.lacksFence)
      exposures.insert({Exposure::Lack::Fence, trail, access.formalOnly});
    if (access.lacksBarrier)
      exposures.insert({Exposure::Lack::Barrier, trail, access.formalOnly});
  }
  finding.exposures.assign(exposures.begin(), exposures.end());
  return finding;
}

} // namespace

std::vector<Finding> findOrderingFaults(clang::ASTContext &ast, clang::Preprocessor &preprocessor,
                                        const TokenFacts &facts, UserFiles &files,
                                        const Sites &sites, FurtherSearch further) {
  EventGraph graph = buildEventGraph(ast, files);
  Diagnosis diagnosis = diagnose(graph);
  Sources sources(graph, ast, files);
  std::optional<FaultProofs> proofs;
  std::optional<Repairs> repairs;
  if (!diagnosis.faults.empty())
    repairs.emplace(Repairs::Context{graph, diagnosis, ast, preprocessor, facts, files, sites,
                                     sources, proofs.emplace(graph, diagnosis)});

  std::map<Fault::Kind, std::set<EventId>> guilty;
  for (const Fault &fault : diagnosis.faults)
    guilty[fault.kind].insert(fault.event);

  std::vector<Finding> findings;
  for (const Fault &fault : diagnosis.faults) {
    // A wrong retry test is wrong for every caller.
    unsigned level = fault.comparison ? 0 : sources.levelOf(fault.event, guilty[fault.kind]);
    std::optional<Position> at = sources.position(fault.event, level);
    if (!at || !sources.isUsers(fault.event))
      continue;
    Finding &finding = findings.emplace_back(present(fault, *at, graph, sources));
    auto [repair, doubt] = repairs->mend(fault, level);
    // Every repair is written with the library, which needs C++11.
    if (ast.getLangOpts().CPlusPlus11)
      finding.repair = std::move(repair);
    if (doubt)
      finding.notes.insert(finding.notes.end() - 1, {*at, whyWithheld(*doubt).str()});
    finding.trace = tabulate(proofs->badExecution(fault), sources, files);
  }
  for (const clang::FunctionDecl *function : diagnosis.abandoned)
    if (std::optional<Position> at = sources.position(function->getLocation()))
      findings.push_back(
          {.check = notAnalysedCheck.str(),
           .at = *at,
           .message = "the ordering in '" + function->getNameAsString() +
                      "' was not analysed: with its calls inlined, it is too large or too deep",
           .notes = {
               {*at, "review it by hand, and mark it NOLINT(" + notAnalysedCheck.str() + ")"}}});
  if (further)
    llvm::append_range(findings, further(graph, diagnosis, sources));
  return mergeFindings(std::move(findings));
}

} // namespace fencelint
