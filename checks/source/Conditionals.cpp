#include "checks/source/Conditionals.h"

#include "llvm/ADT/SetVector.h"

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

std::vector<size_t> tokensBeside(const SourceText &text, size_t token, bool after) {
  std::vector<Conditional> conditionals = findConditionals(text);
  llvm::SmallSetVector<size_t, 4> reached;
  auto cross = [&](const Directive *directive) {
    if (directive)
      reached.insert(after ? directive->last : directive->first - 1);
  };
  reached.insert(after ? token + 1 : token - 1);
  std::vector<size_t> found;
  // NOLINTNEXTLINE(modernize-loop-convert): the list grows on the way.
  for (size_t next = 0; next < reached.size(); ++next) {
    int index = reached[next] < text.tokens().size() ? text.tokens()[reached[next]].directive : -1;
    if (index < 0) {
      found.push_back(reached[next]);
      continue;
    }
    const Directive *directive = &text.directives()[index];
    cross(directive);
    for (const Conditional &conditional : conditionals)
      if (directive == conditional.end || llvm::is_contained(conditional.branches, directive)) {
        llvm::for_each(conditional.branches, cross);
        cross(conditional.end);
      }
  }
  return found;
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
