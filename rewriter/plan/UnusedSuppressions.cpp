#include "rewriter/plan/UnusedSuppressions.h"

#include "checks/core/CheckTable.h"
#include "checks/cuda/Operations.h"
#include "checks/source/Conditionals.h"
#include "checks/source/Suppressions.h"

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

/// Whether an `#if` governs any of the text that a comment covers.
bool isConditional(const source::SourceText &text, const source::Suppression &comment) {
  return llvm::any_of(source::findConditionals(text), [&](const source::Conditional &conditional) {
    return text.tokens()[conditional.start().first].begin < comment.end &&
           (!conditional.end || comment.begin <= text.tokens()[conditional.end->first].begin) &&
           !(conditional.start().first == 0 && source::isIncludeGuard(text, conditional));
  });
}

/// Whether a comment covers part of a template's body, which may never be instantiated.
bool isInTemplate(const source::SourceText &text, const source::Suppression &comment) {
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

bool maySynchronise(const source::SourceText &text) {
  return llvm::any_of(text.tokens(), [&](const source::TextToken &token) {
    llvm::StringRef word = text.bytes().slice(token.begin, token.end);
    return word.contains("atomic") || word.contains("fence") || word == "volatile" || word == "asm";
  });
}

/// Judges the comments of one file.
class Audit {
public:
  Audit(const Survey &survey, const source::SourceText &text, bool isReached,
        FindingFilter &findingFilter)
      : survey(survey), text(text), isReached(isReached), findingFilter(findingFilter) {}

  void addFindings(std::vector<Finding> &findings) {
    for (const source::Suppression &comment : source::listSuppressions(text)) {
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
  std::string complaint(const source::Suppression &comment, llvm::StringRef glob) {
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
      return !findingFilter.hiddenBy({check.str(), {text.path(), 0}});
    });
  }

  bool mayBeUsed(const source::Suppression &comment, const CheckSet &checks) const {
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
      if (checks.contains(cuda::findOperation(site.name)->check()) || (needsAnalysis && !site.cuda))
        return true;
    }
    return llvm::any_of(survey.faults, [&](const Finding &fault) {
      return comment.covers(fault.at.offset) && fault.at.file == text.path() &&
             checks.contains(fault.check);
    });
  }

  const Survey &survey;
  const source::SourceText &text;
  bool isReached;
  FindingFilter &findingFilter;
};

} // namespace

std::vector<Finding> findUnusedSuppressions(const Survey &survey, const Project &project,
                                            FindingFilter &findingFilter) {
  std::set<std::string> reached;
  for (const Unit &unit : survey.units)
    if (unit.isCuda() && !unit.failed())
      reached.insert(unit.reached.begin(), unit.reached.end());
  const std::set<std::string> doubtful = filesInDoubt(survey);

  std::set<std::string> files = reached;
  files.insert(project.pathFilter.files().begin(), project.pathFilter.files().end());
  std::vector<Finding> findings;
  for (const std::string &file : files)
    if (!doubtful.contains(file) && project.pathFilter.contains(file))
      Audit(survey, project.files.text(file), reached.contains(file), findingFilter)
          .addFindings(findings);
  return findings;
}

} // namespace fencelint
