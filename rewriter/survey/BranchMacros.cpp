#include "rewriter/survey/BranchMacros.h"

#include "rewriter/survey/Platforms.h"

#include <set>

namespace fencelint {
namespace {

bool isProjectSwitch(llvm::StringRef macro) {
  return !macro.starts_with("_") && !isMacroOfOtherPlatform(macro);
}

/// Adds the flag that gives tokens `[first, last)` a truth value, if they test a single macro.
void requireTerm(const SourceText &text, size_t first, size_t last, bool truth,
                 std::set<std::string> &flags) {
  llvm::StringRef macro;
  for (size_t token = first; token < last; ++token) {
    llvm::StringRef word = text.spelling(token);
    if (word == "!")
      truth = !truth;
    else if (word == "defined" || word == "(" || word == ")")
      continue;
    else if (macro.empty() && text.tokens()[token].kind == TextToken::Kind::Identifier)
      macro = word;
    else
      return;
  }
  if (!macro.empty() && isProjectSwitch(macro))
    flags.insert((truth ? "-D" : "-U") + macro.str());
}

/// These flags are only a guess, which a scan then tests; so grouping is not followed.
void requireCondition(const SourceText &text, const Directive &directive, bool truth,
                      std::set<std::string> &flags) {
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

std::vector<std::string> macrosToReach(const SourceText &text, unsigned offset) {
  std::vector<std::vector<const Directive *>> open;
  for (const Directive &directive : text.directives()) {
    if (directive.end > offset)
      break;
    llvm::StringRef keyword = text.keyword(directive);
    if (keyword.starts_with("if"))
      open.push_back({&directive});
    else if (keyword.starts_with("el") && !open.empty())
      open.back().push_back(&directive);
    else if (keyword == "endif" && !open.empty())
      open.pop_back();
  }

  std::set<std::string> flags;
  for (const std::vector<const Directive *> &branches : open)
    for (const Directive *branch : branches)
      requireCondition(text, *branch, branch == branches.back(), flags);
  return {flags.begin(), flags.end()};
}

} // namespace fencelint
