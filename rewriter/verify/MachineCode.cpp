#include "rewriter/verify/MachineCode.h"

#include "rewriter/verify/SymbolNames.h"

#include "llvm/ADT/StringExtras.h"

#include <set>

namespace fencelint {
namespace {

using Aspect = MachineCode::Aspect;
using Kind = MachineCode::Kind;

std::string title(const MachineCode::Entity &entity) {
  static constexpr const char *kinds[] = {"kernel", "function", "variable", "section"};
  return kinds[llvm::to_underlying(entity.first)] + (" '" + readableName(entity.second) + "'");
}

std::string differingAspects(const MachineCode::Description &before,
                             const MachineCode::Description &after) {
  static constexpr const char *names[] = {"instructions",  "addresses",    "data",      "registers",
                                          "shared memory", "local memory", "attributes"};
  MachineCode::Description unshared;
  std::ranges::set_symmetric_difference(before, after, std::inserter(unshared, unshared.end()));
  // Attributes hold offsets of instructions, so next to other instructions they are no news.
  if (unshared.contains(Aspect::Instructions))
    unshared.erase(Aspect::Attributes);
  std::vector<llvm::StringRef> result;
  for (Aspect aspect : llvm::make_first_range(unshared))
    result.emplace_back(names[llvm::to_underlying(aspect)]);
  return llvm::join(result, ", ");
}

} // namespace

CodeComparison compareCode(const MachineCode &before, const MachineCode &after) {
  std::set<MachineCode::Entity> entities;
  for (const MachineCode *code : {&before, &after})
    for (const MachineCode::Entity &entity : llvm::make_first_range(code->entities))
      entities.insert(entity);

  CodeComparison result;
  for (const MachineCode::Entity &entity : entities) {
    auto first = before.entities.find(entity);
    auto second = after.entities.find(entity);
    if (first == before.entities.end())
      result.differences.push_back(title(entity) + " is only in the new version");
    else if (second == after.entities.end())
      result.differences.push_back(title(entity) + " is only in the old version");
    else if (first->second != second->second)
      result.differences.push_back(title(entity) + " differs in " +
                                   differingAspects(first->second, second->second));
    else if (entity.first == Kind::Kernel)
      ++result.identicalKernels;
  }
  return result;
}

} // namespace fencelint
