#include "checks/driver/Launches.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Mangle.h"

namespace fencelint::driver {

std::vector<LaunchSummary> summariseLaunches(analysis::AnalysisContext &context,
                                             clang::ASTContext &ast) {
  const EventGraph &graph = context.graph;
  clang::ASTNameGenerator names(ast);
  std::vector<LaunchSummary> summaries;
  std::map<std::tuple<unsigned, analysis::Place, Polynomial>, size_t> buffers;
  for (const Launch &launch : graph.launches) {
    if (launch.kernel->isDefined())
      continue;
    LaunchSummary &summary = summaries.emplace_back(LaunchSummary{names.getName(launch.kernel)});
    for (int64_t dimension = 0; dimension < allDimensions; ++dimension) {
      summary.grid[dimension] = launch.grid[dimension].value_or(0);
      summary.block[dimension] = launch.block[dimension].value_or(0);
    }
    unsigned host = context[launch.event].entry;
    for (auto [parameter, pointer] : llvm::zip(launch.kernel->parameters(), launch.arguments)) {
      LaunchSummary::Argument &argument = summary.arguments.emplace_back();
      const analysis::Location &location = context.locations.of(pointer);
      if (!parameter->getType()->isPointerType() || location.places.size() != 1)
        continue;
      size_t number =
          buffers.try_emplace({host, location.places[0], location.offset}, buffers.size())
              .first->second;
      argument = {std::to_string(number), context.buffers.isAcrossDevices(location.places[0].root)};
    }
  }
  return summaries;
}

std::vector<std::string> adoptLaunches(llvm::ArrayRef<LaunchSummary> launches, EventGraph &graph,
                                       clang::ASTContext &ast) {
  clang::ASTNameGenerator names(ast);
  std::multimap<llvm::StringRef, const LaunchSummary *> byKernel;
  for (const LaunchSummary &launch : launches)
    byKernel.emplace(launch.kernel, &launch);
  std::vector<std::string> kernels;
  for (Entry &entry : graph.entries) {
    if (entry.kind != Entry::Kind::Kernel || !entry.function->isExternallyVisible())
      continue;
    kernels.push_back(names.getName(entry.function));
    for (auto [launch, end] = byKernel.equal_range(kernels.back()); launch != end; ++launch)
      entry.launchesElsewhere.push_back(*launch->second);
  }
  return kernels;
}

} // namespace fencelint::driver
