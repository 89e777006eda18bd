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
  auto isOn = [&](llvm::StringRef check) { return enabled.contains(check); };
  return llvm::any_of(legacyChecks, isOn) || llvm::any_of(orderingChecks, isOn) ||
         isOn(unsupportedTargetCheck);
}

Findings collectFindings(const Survey &survey, SourceFiles &files, llvm::StringRef checkGlobs,
                         bool strict) {
  clang::tidy::CachedGlobList enabled(withDefaults(checkGlobs));
  std::map<std::string, Suppressions> suppressions;
  auto isWanted = [&](llvm::StringRef check, const Position &at) {
    return enabled.contains(check) && !suppressions.try_emplace(at.file, files.text(at.file))
                                           .first->second.covers(check, at.offset);
  };
  Findings findings;
  for (const Finding &fault : survey.faults)
    if ((strict || !fault.formalOnly) && isWanted(fault.check, fault.at))
      (fault.check == unsupportedTargetCheck ? findings.unsupported : findings.faults)
          .push_back(fault);
  for (const auto &[at, site] : survey.sites) {
    if (site.isForeign()) {
      ++findings.foreign;
      continue;
    }
    const SourceText &text = files.text(at.file);
    llvm::StringRef check = findOperation(site.name)->check();
    // A comment cannot stand inside a string, so it counts from where the string starts.
    unsigned anchor = std::min(at.offset, text.tokens()[text.tokenAt(at.offset)].begin);
    if (!isWanted(check, at) || !isWanted(check, {at.file, anchor})) {
      ++findings.suppressed;
      continue;
    }
    ++findings.byVerdict[site.verdict()];
    findings.list.push_back(describe(text, at.offset, site));
  }
  return findings;
}

} // namespace fencelint
