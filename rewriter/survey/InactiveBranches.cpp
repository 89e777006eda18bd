#include "rewriter/survey/InactiveBranches.h"

#include "checks/source/Conditionals.h"

#include "llvm/ADT/Sequence.h"

namespace fencelint {
namespace {

/// A branch that is empty, or only stops the build, hides nothing.
bool hasContent(const source::SourceText &text, size_t first, size_t last) {
  return llvm::any_of(text.tokens().slice(first, last - first), [&](source::TextToken token) {
    return token.directive < 0 ||
           !llvm::is_contained({"error", "warning"},
                               text.keyword(text.directives()[token.directive]));
  });
}

void addSwitches(const source::SourceText &text, const source::Directive &directive,
                 std::set<std::string> &macros) {
  for (size_t token = directive.first + 2; token < directive.last; ++token) {
    llvm::StringRef word = text.spelling(token);
    if (word.starts_with("__has_") && text.spelling(token + 1) == "(")
      token = text.closingParenthesis(token + 1).value_or(token);
    else if (text.tokens()[token].kind == source::TextToken::Kind::Identifier &&
             !word.starts_with("__") &&
             !llvm::is_contained({"defined", "true", "false", "and", "or", "not"}, word))
      macros.insert(word.str());
  }
}

/// Whether all that a directive asks is whether this is a device pass. No flag changes that.
bool asksForDevice(const source::SourceText &text, const source::Directive &directive) {
  return directive.last > directive.first + 2 &&
         llvm::all_of(llvm::seq(directive.first + 2, directive.last), [&](size_t token) {
           return llvm::is_contained({"__CUDA_ARCH__", "defined", "!", "(", ")"},
                                     text.spelling(token));
         });
}

void addBranches(const source::SourceText &text, const std::set<Position> &taken,
                 std::vector<InactiveBranch> &inactive) {
  std::map<size_t, size_t> untaken; // The tokens of each branch, from its end to its start.
  for (const source::Conditional &chain : source::findConditionals(text)) {
    if (auto around = untaken.upper_bound(chain.start().first);
        around != untaken.end() && around->second <= chain.start().first)
      continue;
    std::set<std::string> macros;
    bool isRestForHost = false;
    for (auto [index, branch] : llvm::enumerate(chain.branches)) {
      addSwitches(text, *branch, macros);
      const source::Directive *next =
          index + 1 < chain.branches.size() ? chain.branches[index + 1] : chain.end;
      if (!next || taken.contains({text.path(), text.tokens()[branch->first + 1].begin})) {
        isRestForHost |= asksForDevice(text, *branch);
        continue;
      }
      untaken.emplace(next->first, branch->last);
      if (!isRestForHost && !asksForDevice(text, *branch) &&
          hasContent(text, branch->last, next->first))
        inactive.push_back(
            {{text.path(), text.tokens()[branch->first].begin}, {macros.begin(), macros.end()}});
    }
  }
}

} // namespace

std::vector<InactiveBranch> listInactiveBranches(const Project &project,
                                                 llvm::ArrayRef<Unit> units) {
  std::set<std::string> read;
  std::set<Position> taken;
  for (const Unit &unit : units) {
    if (!unit.isCuda() || !unit.errors.empty())
      continue;
    read.insert(unit.reached.begin(), unit.reached.end());
    for (const auto &[configuration, scan] : unit.scans)
      if (!configuration.architecture.empty())
        taken.insert(scan.takenBranches.begin(), scan.takenBranches.end());
  }
  std::vector<InactiveBranch> inactive;
  for (const std::string &file : read)
    if (project.pathFilter.contains(file))
      addBranches(project.files.text(file), taken, inactive);
  llvm::sort(inactive, [](const auto &a, const auto &b) { return a.at < b.at; });
  return inactive;
}

} // namespace fencelint
