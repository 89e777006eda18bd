#include "rewriter/plan/UnusedSuppressions.h"

#include "checks/CheckTable.h"
#include "checks/legacy/Operations.h"
#include "checks/text/Suppressions.h"

#include "llvm/Support/FormatVariadic.h"

namespace fencelint {
namespace {

/// The check that `name` is a slip of the pen for; empty if there is none.
llvm::StringRef nearestCheck(llvm::StringRef name) {
  auto distance = [&](const CheckInfo &check) {
    return name.edit_distance_insensitive(check.name);
  };
  const CheckInfo &nearest = *llvm::min_element(
      allChecks, [&](const CheckInfo &a, const CheckInfo &b) { return distance(a) < distance(b); });
  constexpr unsigned slips = 3;
  return distance(nearest) <= slips ? llvm::StringRef(nearest.name) : "";
}

bool hasIncludeGuard(const SourceText &text) {
  llvm::ArrayRef<Directive> lines = text.directives();
  return lines.size() > 2 && lines[0].first == 0 && text.keyword(lines[0]) == "ifndef" &&
         text.keyword(lines[1]) == "define" &&
         text.spelling(2) == text.spelling(lines[1].first + 2) &&
         lines.back().last == text.tokens().size();
}

/// Whether an `#if` governs any of the text that a comment covers.
bool isConditional(const SourceText &text, const Suppression &comment) {
  int depth = hasIncludeGuard(text) ? -1 : 0;
  for (const Directive &line : text.directives()) {
    unsigned begin = text.tokens()[line.first].begin;
    if (begin >= comment.end || (begin >= comment.begin && depth > 0))
      break;
    depth += text.keyword(line).starts_with("if") - (text.keyword(line) == "endif");
  }
  return depth > 0;
}

/// Whether a comment covers part of a template's body, which may never be instantiated.
bool isInTemplate(const SourceText &text, const Suppression &comment) {
  bool isInside = false;
  int depth = 0;
  for (auto [index, token] : llvm::enumerate(text.tokens())) {
    if (token.begin >= comment.end)
      break;
    llvm::StringRef word = text.spelling(index);
    isInside |= word == "template";
    if (!isInside)
      continue;
    if (token.begin >= comment.begin)
      return true;
    depth += (word == "{" || word == "(") - (word == "}" || word == ")");
    isInside = depth > 0 || (word != "}" && word != ";");
    depth = std::max(depth, 0);
  }
  return false;
}

bool maySynchronise(const SourceText &text) {
  return llvm::any_of(text.tokens(), [&](const TextToken &token) {
    llvm::StringRef word = text.bytes().slice(token.begin, token.end);
    return word.contains("atomic") || word.contains("fence") || word == "volatile" || word == "asm";
  });
}

/// Judges the comments of one file.
class Audit {
public:
  Audit(const Survey &survey, const SourceText &text, bool isReached, Jurisdiction &jurisdiction)
      : survey(survey), text(text), isReached(isReached), jurisdiction(jurisdiction) {}

  void addFindings(std::vector<Finding> &findings) {
    for (const Suppression &comment : listSuppressions(text)) {
      if (llvm::is_contained(comment.globs, unusedSuppressionCheck))
        continue;
      for (llvm::StringRef glob : comment.globs) {
        std::string message = complaint(comment, glob);
        unsigned offset = glob.data() - text.bytes().data();
        if (!message.empty())
          findings.push_back({unusedSuppressionCheck.str(), {text.path(), offset}, message});
      }
    }
  }

private:
  /// Empty if the glob is of use, or may be.
  std::string complaint(const Suppression &comment, llvm::StringRef glob) {
    CheckSet checks = checksMatching(glob);
    if (!checks.empty()) {
      if (!mentionsFencelint(glob) || !isAnyOn(checks) || mayBeUsed(comment, checks))
        return "";
      return llvm::formatv("'{0}' suppresses nothing here", glob);
    }
    llvm::StringRef meant = nearestCheck(glob);
    if ((meant.empty() && !mentionsFencelint(glob)) || !isAnyOn(checksMatching("*")))
      return "";
    return llvm::formatv("'{0}' matches no check, so it suppresses nothing{1}", glob,
                         meant.empty() ? "" : ("; did you mean '" + meant + "'?").str());
  }

  bool isAnyOn(const CheckSet &checks) {
    return llvm::any_of(checks, [&](llvm::StringRef check) {
      return !jurisdiction.hiddenBy({check.str(), {text.path(), 0}});
    });
  }

  bool mayBeUsed(const Suppression &comment, const CheckSet &checks) const {
    // Legacy names are found in all text, but faults only in code that was compiled.
    bool needsAnalysis = llvm::any_of(
        checks, [](llvm::StringRef check) { return !llvm::is_contained(legacyChecks, check); });
    if (needsAnalysis &&
        (!isReached || isConditional(text, comment) || isInTemplate(text, comment)) &&
        maySynchronise(text))
      return true;
    for (auto entry = survey.sites.lower_bound({text.path(), comment.begin});
         entry != survey.sites.end() && entry->first.file == text.path(); ++entry) {
      const auto &[at, site] = *entry;
      if (site.isForeign() ||
          !(comment.covers(at.offset) || comment.covers(anchor(text, at.offset))))
        continue;
      if (checks.contains(findOperation(site.name)->check()) || (needsAnalysis && !site.cuda))
        return true;
    }
    return llvm::any_of(survey.faults, [&](const Finding &fault) {
      return comment.covers(fault.at.offset) && fault.at.file == text.path() &&
             checks.contains(fault.check);
    });
  }

  const Survey &survey;
  const SourceText &text;
  bool isReached;
  Jurisdiction &jurisdiction;
};

} // namespace

std::vector<Finding> findUnusedSuppressions(const Survey &survey, const Project &project,
                                            Jurisdiction &jurisdiction) {
  std::set<std::string> reached;
  for (const Unit &unit : survey.units)
    if (unit.isCuda() && !unit.failed())
      reached.insert(unit.reached.begin(), unit.reached.end());
  const std::set<std::string> doubtful = filesInDoubt(survey);

  std::set<std::string> files = reached;
  files.insert(project.scope.files().begin(), project.scope.files().end());
  std::vector<Finding> findings;
  for (const std::string &file : files)
    if (!doubtful.contains(file) && project.scope.contains(file))
      Audit(survey, project.files.text(file), reached.contains(file), jurisdiction)
          .addFindings(findings);
  return findings;
}

} // namespace fencelint
