#include "checks/driver/Driver.h"

#include "checks/core/MergeFindings.h"
#include "checks/driver/EventDumps.h"
#include "checks/driver/Launches.h"
#include "checks/lower/GraphBuilder.h"
#include "checks/rules/hardware/TargetFindings.h"
#include "checks/rules/legacy/SiteSurvey.h"
#include "checks/rules/ordering/OrderingFindings.h"
#include "checks/rules/tighten/TightenFindings.h"

namespace fencelint::driver {

UnitAnalysis analyseUnit(clang::ASTContext &ast, clang::Preprocessor &preprocessor,
                         const edit::TokenFacts &facts, source::UserFiles &files,
                         const UnitRequest &request) {
  UnitAnalysis result{request.resolvesLegacyNames
                          ? legacy::surveySites(ast, preprocessor, facts, files)
                          : facts.macroViews()};
  if (request.targets == TargetCheck::JudgeFromHere)
    result.unsupported = hardware::findUnsupported(ast, preprocessor, facts, files, result.sites);
  else if (request.targets == TargetCheck::ListDemands)
    for (hardware::SeenDemand &seen : hardware::surveyDemands(ast, preprocessor, facts, files))
      result.demands.push_back(std::move(seen.demand));
  if (request.kernels == KernelAnalysis::None)
    return result;

  EventGraph graph = lower::buildEventGraph(ast, files, /*keepsAll=*/request.kernels >=
                                                            KernelAnalysis::Tightening);
  result.openKernels = adoptLaunches(request.launches, graph, ast);
  analysis::AnalysisContext context(graph);
  result.launches = summariseLaunches(context, ast);
  edit::EventLocator locator(graph, ast, files);
  edit::UnitSyntax unit{ast, preprocessor, facts, files, result.sites, locator};
  unseen::UnseenCode unseenCode(graph, ast, preprocessor, files,
                                request.kernels == KernelAnalysis::WholeProgram);
  auto [findings, faultyEntries] = ordering::findOrderingFaults(context, unit, unseenCode);
  if (request.kernels >= KernelAnalysis::Tightening)
    llvm::append_range(findings, tighten::findTightenings(graph, faultyEntries, unit, unseenCode));
  if (request.kernels == KernelAnalysis::EventDump)
    llvm::append_range(findings, dumpEntries(graph, locator, files));
  result.inKernels = mergeFindings(std::move(findings));
  return result;
}

} // namespace fencelint::driver
