#include "rewriter/plan/Findings.h"

#include "checks/legacy/Operations.h"
#include "checks/text/Suppressions.h"

#include "clang-tidy/GlobList.h"

namespace fencelint {
namespace {

std::string withDefaults(llvm::StringRef checkGlobs) { return ("fencelint-*," + checkGlobs).str(); }

} // namespace

bool enablesAnyCheck(llvm::StringRef checkGlobs) {
  clang::tidy::GlobList enabled(withDefaults(checkGlobs));
  return llvm::any_of(legacyOperations(), [&](const Operation &operation) {
    return enabled.contains(operation.check());
  });
}

Findings collectFindings(const Sites &sites, SourceFiles &files, llvm::StringRef checkGlobs) {
  clang::tidy::CachedGlobList enabled(withDefaults(checkGlobs));
  std::map<std::string, Suppressions> suppressions;
  Findings findings;
  for (const auto &[at, site] : sites) {
    if (site.isForeign()) {
      ++findings.foreign;
      continue;
    }
    const SourceText &text = files.text(at.file);
    llvm::StringRef check = findOperation(site.name)->check();
    // A comment cannot stand inside a string, so it counts from where the string starts.
    unsigned anchor = std::min(at.offset, text.tokens()[text.tokenAt(at.offset)].begin);
    Suppressions &comments = suppressions.try_emplace(at.file, text).first->second;
    if (!enabled.contains(check) || comments.covers(check, at.offset) ||
        comments.covers(check, anchor)) {
      ++findings.suppressed;
      continue;
    }
    ++findings.byVerdict[site.verdict()];
    findings.list.push_back(describe(text, at.offset, site));
  }
  return findings;
}

} // namespace fencelint
