#include "rewriter/compdb/Architectures.h"

#include "rewriter/compdb/CompileCommand.h"

#include "llvm/ADT/STLExtras.h"

namespace fencelint {
namespace {

/// An architecture and the toolkits that build it, as major * 100 + minor.
struct Support {
  unsigned number;
  unsigned since;
  unsigned until = 9999;
};

constexpr Support supported[] = {
    {50, 0, 1299}, {52, 0, 1299}, {53, 0, 1299}, {60, 0, 1299}, {61, 0, 1299},     {62, 0, 1299},
    {70, 0, 1299}, {72, 0, 1299}, {75, 1000},    {80, 1100},    {86, 1101},        {87, 1104},
    {88, 1300},    {89, 1108},    {90, 1108},    {100, 1208},   {101, 1208, 1299}, {103, 1209},
    {110, 1300},   {120, 1208},   {121, 1209}};

std::vector<std::string> allArchitectures(const Toolchain &toolchain, bool majorOnly) {
  unsigned version = toolchain.cudaMajor * 100 + toolchain.cudaMinor;
  std::vector<std::string> names;
  for (const Support &entry : supported)
    if (entry.since <= version && version <= entry.until &&
        (!majorOnly || names.empty() || entry.number % 10 == 0))
      names.push_back("sm_" + std::to_string(entry.number));
  return names;
}

} // namespace

unsigned architectureNumber(llvm::StringRef architecture) {
  unsigned number = 0;
  architecture.split('_').second.consumeInteger(10, number);
  return number;
}

std::string nvccDefaultArchitecture(const Toolchain &toolchain) {
  return toolchain.cudaMajor >= 13 ? "sm_75" : "sm_52";
}

std::vector<std::string> architecturesNamed(llvm::StringRef name, const Toolchain &toolchain) {
  if (name == "native")
    return {modernArchitecture};
  if (name == "all" || name == "all-major")
    return allArchitectures(toolchain, name == "all-major");
  if (!name.consume_front("sm_") && !name.consume_front("compute_") && !name.consume_front("lto_"))
    return {};
  llvm::StringRef suffix = name;
  unsigned number = 0;
  if (suffix.consumeInteger(10, number) || number < 20 || number > 999 ||
      !llvm::is_contained({"", "a", "f"}, suffix))
    return {};
  return {"sm_" + std::to_string(number) + suffix.str()};
}

void sortArchitectures(std::vector<std::string> &architectures) {
  llvm::sort(architectures, [](llvm::StringRef left, llvm::StringRef right) {
    return left.compare_numeric(right) < 0;
  });
  architectures.erase(llvm::unique(architectures), architectures.end());
}

} // namespace fencelint
