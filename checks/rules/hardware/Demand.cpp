#include "checks/rules/hardware/Demand.h"

#include "checks/core/CheckTable.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace fencelint::hardware {
namespace {

struct Limit {
  llvm::StringRef feature;
  unsigned since;
};

Limit limitOf(Capability need) {
  switch (need) {
  case Capability::LocalMemory:
    return {"local memory; atomics need global or shared memory", UINT_MAX};
  case Capability::ConstantMemory:
    return {"constant memory; atomics need global or shared memory", UINT_MAX};
  case Capability::VectorAddInShared:
    return {"shared memory; the overload for vectors needs global memory", UINT_MAX};
  case Capability::Cluster:
    return {"cluster scope", 90};
  case Capability::Wide:
    return {"a 128-bit atomic", 90};
  case Capability::SystemUpdate:
    return {"a read-modify-write at system scope", 60};
  case Capability::SystemUpdateOnWindows:
    return {"a read-modify-write at system scope under Windows", 70};
  case Capability::BlockSuffix:
    return {"the '_block' form", 60};
  case Capability::DoubleAdd:
    return {"the overload for double", 60};
  case Capability::HalfAdd:
    return {"the overload for __half", 70};
  case Capability::NarrowSwap:
    return {"the 16-bit overload", 70};
  case Capability::VectorAdd:
    return {"the overload for vectors", 90};
  }
  llvm_unreachable("unknown need");
}

bool isMissingOnTegra(unsigned architecture, Capability need) {
  return need == Capability::SystemUpdate && (architecture == 53 || architecture == 62);
}

} // namespace

bool lacks(unsigned architecture, Capability need) {
  return architecture < limitOf(need).since || isMissingOnTegra(architecture, need);
}

bool compilesThoughLacking(unsigned architecture, Capability need) {
  return (need == Capability::SystemUpdate || need == Capability::SystemUpdateOnWindows) &&
         architecture >= limitOf(Capability::SystemUpdate).since && lacks(architecture, need);
}

Finding describe(const Demand &demand, unsigned architecture) {
  Finding finding{.check = unsupportedTargetCheck.str(), .at = demand.at, .notes = demand.evidence};
  Limit limit = limitOf(demand.need);
  if (isOnNoGpu(demand.need))
    finding.message = llvm::formatv("'{0}' is applied to {1}", demand.name, limit.feature);
  else
    finding.message = llvm::formatv("'{0}' is not supported on sm_{1}: {2} needs {3} or later",
                                    demand.name, architecture, limit.feature,
                                    isMissingOnTegra(architecture, demand.need)
                                        ? "Tegra sm_72"
                                        : "sm_" + std::to_string(limit.since));
  return finding;
}

void refuseRewrite(const Demand &unmet, edit::Sites &sites) {
  if (isOnNoGpu(unmet.need) || !unmet.site)
    return;
  if (auto site = sites.find(*unmet.site); site != sites.end())
    site->second.refuse(edit::Refusal::Unsupported);
}

void withholdRepair(Finding &fault, llvm::ArrayRef<unsigned> architectures) {
  auto isOutOfReach = [&](const CallChange &call) {
    return llvm::any_of(architectures, [&](unsigned architecture) {
      return (call.scope == ThreadScope::System && lacks(architecture, Capability::SystemUpdate)) ||
             (call.scope == ThreadScope::Cluster && lacks(architecture, Capability::Cluster));
    });
  };
  if (fault.repair && llvm::any_of(fault.repair->calls, isOutOfReach))
    fault.repair.reset();
}

} // namespace fencelint::hardware
