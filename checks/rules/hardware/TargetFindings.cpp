#include "checks/rules/hardware/TargetFindings.h"

#include "checks/rules/hardware/Guards.h"

#include "clang/Lex/Preprocessor.h"

#include <set>

namespace fencelint::hardware {
namespace {

using namespace clang;

/// `__CUDA_ARCH__` is ten times an architecture's number.
constexpr unsigned macroScale = 10;

std::vector<unsigned> architecturesIn(Preprocessor &preprocessor, StringRef macro) {
  std::vector<unsigned> numbers;
  const MacroInfo *definition = preprocessor.getMacroInfo(preprocessor.getIdentifierInfo(macro));
  for (const Token &token : definition ? definition->tokens() : ArrayRef<Token>())
    if (unsigned value = 0; !StringRef(preprocessor.getSpelling(token)).getAsInteger(10, value))
      numbers.push_back(value / macroScale);
  llvm::sort(numbers);
  return numbers;
}

/// Whether a pass for the guards' other architecture would surely find the demand too.
bool carriesOver(const SeenDemand &seen, const Guards &guards) {
  // Even a system header may hold the stand-in for an overload.
  if (seen.demand.need >= Capability::DoubleAdd)
    return false;
  if (!guards.exist())
    return true;
  return !seen.spelling.empty() && !guards.declare(seen.demand.name) &&
         llvm::none_of(seen.spelling, [&](SourceLocation token) { return guards.cover(token); });
}

} // namespace

std::vector<unsigned> commandArchitectures(Preprocessor &preprocessor) {
  std::vector<unsigned> listed = architecturesIn(preprocessor, "__CUDA_ARCH_LIST__");
  return listed.empty() ? architecturesIn(preprocessor, "__CUDA_ARCH__") : listed;
}

std::vector<Finding> findUnsupported(ASTContext &ast, Preprocessor &preprocessor,
                                     const edit::TokenFacts &facts, source::UserFiles &files,
                                     edit::Sites &sites) {
  std::vector<SeenDemand> demands = surveyDemands(ast, preprocessor, facts, files);
  std::vector<unsigned> own = architecturesIn(preprocessor, "__CUDA_ARCH__");
  unsigned parsed = own.empty() ? 0 : own.front();
  std::vector<Finding> findings;
  std::set<Position> reported;
  for (unsigned architecture : commandArchitectures(preprocessor)) {
    std::optional<Guards> guards;
    for (const SeenDemand &seen : demands) {
      if (!lacks(architecture, seen.demand.need))
        continue;
      if (compilesThoughLacking(architecture, seen.demand.need))
        refuseRewrite(seen.demand, sites);
      if (architecture != parsed && !guards)
        guards.emplace(preprocessor, files, parsed * macroScale, architecture * macroScale);
      if (guards && !carriesOver(seen, *guards))
        continue;
      refuseRewrite(seen.demand, sites);
      if (reported.insert(seen.demand.at).second)
        findings.push_back(describe(seen.demand, architecture));
    }
  }
  return findings;
}

} // namespace fencelint::hardware
