#include "rewriter/cli/BaselineGate.h"

#include "checks/core/CheckTable.h"
#include "rewriter/cli/ProjectContext.h"
#include "rewriter/cli/Report.h"
#include "rewriter/support/Roots.h"

#include "llvm/Support/FormatVariadic.h"

namespace fencelint {
namespace {

std::vector<Result> withFingerprints(llvm::ArrayRef<Finding> findings, const std::string &root,
                                     SourceFiles &files) {
  Identities identities(root);
  std::map<Identity, unsigned> repeats;
  std::vector<Result> results;
  for (const Finding &finding : findings) {
    Identity identity = identities.of(finding, files.text(finding.at.file));
    results.push_back({finding, identity.fingerprint(repeats[identity]++)});
  }
  return results;
}

/// What the run has not looked at keeps its entries.
void renew(Baseline &baseline, llvm::ArrayRef<Finding> findings, SourceFiles &files,
           BaselineGate::Coverage covers) {
  Identities identities(baseline.root);
  Baseline::Entries found;
  for (const Finding &finding : findings)
    found.emplace(identities.of(finding, files.text(finding.at.file)),
                  llvm::is_contained(orderingChecks, finding.check)
                      ? std::optional(lacksOf(finding, files))
                      : std::nullopt);
  std::erase_if(baseline.entries, [&](const auto &entry) {
    return found.contains(entry.first) || covers(entry.first, baseline.root);
  });
  baseline.entries.merge(found);
}

/// The entry that accepts a finding. Of several, the one that accepts least, so as to leave the
/// others for the finding's repeats.
Baseline::Entries::iterator findAccepting(Baseline::Entries &entries, const Identity &identity,
                                          const Lacks &lacks) {
  auto breadth = [](auto entry) { return entry->second ? entry->second->size() : SIZE_MAX; };
  auto best = entries.end();
  for (auto [entry, end] = entries.equal_range(identity); entry != end; ++entry) {
    if ((!entry->second || std::ranges::includes(*entry->second, lacks)) &&
        (best == entries.end() || breadth(entry) < breadth(best)))
      best = entry;
    if (best != entries.end() && (lacks.empty() || breadth(best) == lacks.size()))
      break;
  }
  return best;
}

/// Baselines from before `fencelint-not-analysed` list such a kernel as a missing acquire.
void migrateEntry(Baseline::Entries &entries, const Identity &identity) {
  if (identity.check != notAnalysedCheck || entries.contains(identity))
    return;
  Identity old = identity;
  old.check = missingAcquireCheck;
  if (entries.extract(old))
    entries.emplace(identity, std::nullopt);
}

/// Why a finding is new although the baseline has entries like it.
std::string whyNew(const Baseline &baseline, const Identity &identity, Lacks lacks) {
  for (auto [entry, end] = baseline.entries.equal_range(identity); entry != end; ++entry)
    for (const std::string &accepted : entry->second.value_or(lacks))
      lacks.extract(accepted);
  if (!lacks.empty())
    return "the baseline has this fault, but not that it lacks a " + *lacks.begin();
  return llvm::formatv("the baseline has {0} like this one; the new one may be any of them",
                       counted(baseline.entries.count(identity), "finding"));
}

} // namespace

llvm::Expected<BaselineGate> BaselineGate::open(const Options &options) {
  llvm::Expected<std::vector<std::string>> paths = existingPaths(options.operands);
  if (!paths)
    return paths.takeError();
  BaselineGate gate;
  gate.root = checkoutRoot(*paths);
  gate.nextFile = options.newBaseline;
  if (!options.baseline.empty())
    if (llvm::Error error = Baseline::read(options.baseline, *paths).moveInto(gate.known))
      return error;
  if (!gate.nextFile.empty())
    if (llvm::Error error = Baseline::readOrStart(gate.nextFile, *paths).moveInto(gate.next))
      return error;
  return gate;
}

llvm::Expected<std::vector<Result>> BaselineGate::pass(llvm::ArrayRef<Finding> findings,
                                                       SourceFiles &files, Coverage covers) {
  std::vector<Result> results = withFingerprints(findings, root, files);
  if (known)
    dropKnown(*known, results, files, covers);
  if (!next)
    return results;
  renew(*next, findings, files, covers);
  if (llvm::Error error = next->write(nextFile))
    return error;
  lines.push_back("wrote " + counted(next->entries.size(), "finding") + " to " + nextFile);
  if (!known)
    results.clear();
  return results;
}

void BaselineGate::dropKnown(const Baseline &baseline, std::vector<Result> &results,
                             SourceFiles &files, Coverage covers) {
  Identities identities(baseline.root);
  Baseline::Entries unmatched = baseline.entries;
  std::vector<Result> fresh;
  std::set<Identity> grown;
  size_t unbounded = 0;
  for (Result &result : results) {
    Finding &finding = result.finding;
    Identity identity = identities.of(finding, files.text(finding.at.file));
    Lacks lacks = lacksOf(finding, files);
    migrateEntry(unmatched, identity);
    if (auto entry = findAccepting(unmatched, identity, lacks); entry != unmatched.end()) {
      unbounded += !entry->second && !lacks.empty() ? 1 : 0;
      unmatched.erase(entry);
      continue;
    }
    if (baseline.entries.contains(identity))
      finding.notes.insert(finding.notes.begin(), {finding.at, whyNew(baseline, identity, lacks)});
    grown.insert(identity);
    fresh.push_back(std::move(result));
  }
  lines.push_back("the baseline passed " + counted(results.size() - fresh.size(), "known finding"));
  results = std::move(fresh);

  if (unbounded != 0)
    lines.push_back("it does not list the data of " + counted(unbounded, "fault") +
                    ", and so would pass a fence deleted there; write the baseline again");
  for (const Identity &entry : llvm::make_first_range(unmatched))
    if (!grown.contains(entry) && covers(entry, baseline.root))
      lines.push_back(llvm::formatv("stale baseline entry, which no longer occurs: {0}: {1} ({2})",
                                    entry.file, entry.code, entry.check));
}

} // namespace fencelint
