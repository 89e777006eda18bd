#include "rewriter/survey/BranchMacros.h"

#include "checks/source/Conditionals.h"
#include "rewriter/survey/Platforms.h"

#include <set>

namespace fencelint {
namespace {

bool isProjectSwitch(llvm::StringRef macro) {
  return !macro.starts_with("_") && !isMacroOfOtherPlatform(macro);
}

/// Adds the flag that gives tokens `[first, last)` a truth value, if they test a single macro.
void requireTerm(const source::SourceText &text, size_t first, size_t last, bool truth,
                 std::set<std::string> &flags) {
  llvm::StringRef macro;
  for (size_t token = first; token < last; ++token) {
    llvm::StringRef word = text.spelling(token);
    if (word == "!")
      truth = !truth;
    else if (word == "defined" || word == "(" || word == ")")
      continue;
    else if (macro.empty() && text.tokens()[token].kind == source::TextToken::Kind::Identifier)
      macro = word;
    else
      return;
  }
  if (!macro.empty() && isProjectSwitch(macro))
    flags.insert((truth ? "-D" : "-U") + macro.str());
}

/// These flags are only a guess, which a scan then tests; so grouping is not followed.
void requireCondition(const source::SourceText &text, const source::Directive &directive,
                      bool truth, std::set<std::string> &flags) {
  if (text.keyword(directive).ends_with("ndef"))
    truth = !truth;
  size_t first = directive.first + 2;
  for (size_t token = first; token <= directive.last; ++token) {
    llvm::StringRef joint = token < directive.last ? text.spelling(token) : "";
    if (!joint.empty() && joint != "&&" && joint != "||")
      continue;
    requireTerm(text, first, token, truth, flags);
    first = token + 1;
    if (joint == (truth ? "||" : "&&"))
      return;
  }
}

} // namespace

std::vector<std::string> macrosToReach(const source::SourceText &text, unsigned offset) {
  std::set<std::string> flags;
  for (source::Conditional &conditional : source::findConditionals(text)) {
    if (conditional.end && conditional.end->end <= offset)
      continue;
    llvm::erase_if(conditional.branches,
                   [&](const source::Directive *branch) { return branch->end > offset; });
    for (const source::Directive *branch : conditional.branches)
      requireCondition(text, *branch, branch == conditional.branches.back(), flags);
  }
  return {flags.begin(), flags.end()};
}

} // namespace fencelint
