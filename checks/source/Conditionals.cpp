#include "checks/source/Conditionals.h"

namespace fencelint::source {

std::vector<Conditional> findConditionals(const SourceText &text) {
  std::vector<Conditional> all;
  llvm::SmallVector<size_t> open;
  for (const Directive &directive : text.directives()) {
    llvm::StringRef keyword = text.keyword(directive);
    if (keyword.starts_with("if")) {
      open.push_back(all.size());
      all.push_back({{&directive}});
    } else if (keyword.starts_with("el") && !open.empty()) {
      all[open.back()].branches.push_back(&directive);
    } else if (keyword == "endif" && !open.empty()) {
      all[open.pop_back_val()].end = &directive;
    }
  }
  return all;
}

bool isIncludeGuard(const SourceText &text, const Conditional &conditional) {
  if (conditional.branches.size() != 1 || !conditional.end ||
      conditional.end->last != text.tokens().size())
    return false;
  const Directive &test = conditional.start();
  const Directive &next = *std::next(&test);
  std::string condition;
  for (size_t token = test.first + 1; token < test.last; ++token)
    if (text.spelling(token) != "(" && text.spelling(token) != ")")
      condition += text.spelling(token);
  std::string macro = text.definedMacro(next).str();
  return test.last == next.first && !macro.empty() &&
         (condition == "ifndef" + macro || condition == "if!defined" + macro);
}

} // namespace fencelint::source
