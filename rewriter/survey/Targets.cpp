#include "rewriter/survey/Targets.h"

namespace fencelint {

void addUnsupported(Unit &unit, const Configuration &configuration, const PassResult &parse) {
  unsigned architecture = architectureNumber(configuration.architecture);
  std::set<Position> reported;
  for (const hardware::Demand &demand : parse.demands) {
    if (!lacks(architecture, demand.need))
      continue;
    hardware::refuseRewrite(demand, unit.sites);
    if (!reported.insert(demand.at).second)
      continue;
    unit.faults.push_back(describe(demand, architecture));
  }
}

std::vector<Configuration> configurationsInDoubt(const Unit &unit, const Configuration &parsed,
                                                 const PassResult &parse) {
  const PassResult &parsedScan =
      llvm::find_if(unit.scans, [&](const auto &scan) { return scan.first == parsed; })->second;
  std::set<hardware::Capability> open;
  for (const hardware::Demand &demand : parse.demands)
    if (!hardware::isOnNoGpu(demand.need))
      open.insert(demand.need);

  std::vector<Configuration> doubtful;
  for (const auto &[configuration, scan] : llvm::reverse(unit.scans)) {
    if (configuration.architecture.empty() || configuration == parsed ||
        scan.fingerprint != parsedScan.fingerprint || scan.activeNames != parsedScan.activeNames)
      continue;
    // The lowest that lacks a need speaks for the others.
    unsigned architecture = architectureNumber(configuration.architecture);
    if (std::erase_if(open, [&](hardware::Capability need) { return lacks(architecture, need); }) !=
        0)
      doubtful.push_back(configuration);
  }
  return doubtful;
}

std::vector<unsigned> architectureNumbers(const Unit &unit) {
  std::vector<unsigned> numbers;
  llvm::transform(unit.command.architectures, std::back_inserter(numbers), architectureNumber);
  return numbers;
}

} // namespace fencelint
