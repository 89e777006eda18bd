#include "checks/target/Demand.h"

#include "checks/CheckNames.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace fencelint {
namespace {

struct Limit {
  llvm::StringRef feature;
  unsigned since;
};

Limit limitOf(Need need) {
  switch (need) {
  case Need::LocalMemory:
    return {"local memory", UINT_MAX};
  case Need::Cluster:
    return {"cluster scope", 90};
  case Need::Wide:
    return {"a 128-bit atomic", 90};
  case Need::SystemUpdate:
    return {"a read-modify-write at system scope", 60};
  case Need::SystemUpdateOnWindows:
    return {"a read-modify-write at system scope under Windows", 70};
  case Need::BlockSuffix:
    return {"the '_block' form", 60};
  case Need::DoubleAdd:
    return {"the overload for double", 60};
  case Need::HalfAdd:
    return {"the overload for __half", 70};
  case Need::NarrowSwap:
    return {"the 16-bit overload", 70};
  case Need::VectorAdd:
    return {"the overload for vectors", 90};
  }
  llvm_unreachable("unknown need");
}

bool isMissingOnTegra(unsigned architecture, Need need) {
  return need == Need::SystemUpdate && (architecture == 53 || architecture == 62);
}

} // namespace

bool lacks(unsigned architecture, Need need) {
  return architecture < limitOf(need).since || isMissingOnTegra(architecture, need);
}

bool compilesThoughLacking(unsigned architecture, Need need) {
  return (need == Need::SystemUpdate || need == Need::SystemUpdateOnWindows) &&
         architecture >= limitOf(Need::SystemUpdate).since && lacks(architecture, need);
}

Finding describe(const Demand &demand, unsigned architecture) {
  Finding finding{.check = unsupportedTargetCheck.str(), .at = demand.at, .notes = demand.evidence};
  Limit limit = limitOf(demand.need);
  if (demand.need == Need::LocalMemory)
    finding.message = llvm::formatv(
        "'{0}' is applied to local memory; atomics need global or shared memory", demand.name);
  else
    finding.message = llvm::formatv("'{0}' is not supported on sm_{1}: {2} needs {3} or later",
                                    demand.name, architecture, limit.feature,
                                    isMissingOnTegra(architecture, demand.need)
                                        ? "Tegra sm_72"
                                        : "sm_" + std::to_string(limit.since));
  return finding;
}

void refuseRewrite(const Demand &unmet, Sites &sites) {
  if (unmet.need == Need::LocalMemory || !unmet.site)
    return;
  if (auto site = sites.find(*unmet.site); site != sites.end())
    site->second.refuse(Refusal::Unsupported);
}

void withholdRepair(Finding &fault, llvm::ArrayRef<unsigned> architectures) {
  auto isOutOfReach = [&](const Strengthening &call) {
    return llvm::any_of(architectures, [&](unsigned architecture) {
      return (call.scope == "system" && lacks(architecture, Need::SystemUpdate)) ||
             (call.scope == "cluster" && lacks(architecture, Need::Cluster));
    });
  };
  if (fault.repair && llvm::any_of(fault.repair->calls, isOutOfReach))
    fault.repair.reset();
}

} // namespace fencelint
