#include "rewriter/cli/Gate.h"

#include "rewriter/cli/Report.h"
#include "rewriter/cli/Workbench.h"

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
           Gate::Coverage covers) {
  Identities identities(baseline.root);
  std::multiset<Identity> found;
  for (const Finding &finding : findings)
    found.insert(identities.of(finding, files.text(finding.at.file)));
  std::erase_if(baseline.entries, [&](const Identity &entry) {
    return found.contains(entry) || covers(entry, baseline.root);
  });
  baseline.entries.merge(found);
}

} // namespace

llvm::Expected<Gate> Gate::open(const Options &options) {
  llvm::Expected<std::vector<std::string>> paths = existingPaths(options.operands);
  if (!paths)
    return paths.takeError();
  Gate gate;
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

llvm::Expected<std::vector<Result>> Gate::pass(llvm::ArrayRef<Finding> findings, SourceFiles &files,
                                               Coverage covers) {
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

void Gate::dropKnown(const Baseline &baseline, std::vector<Result> &results, SourceFiles &files,
                     Coverage covers) {
  Identities identities(baseline.root);
  std::multiset<Identity> unmatched = baseline.entries;
  std::vector<Result> fresh;
  for (Result &result : results) {
    Finding &finding = result.finding;
    Identity identity = identities.of(finding, files.text(finding.at.file));
    if (unmatched.extract(identity))
      continue;
    if (size_t count = baseline.entries.count(identity))
      finding.notes.insert(finding.notes.begin(),
                           {finding.at, llvm::formatv("the baseline has {0} like this one; the new "
                                                      "one may be any of them",
                                                      counted(count, "finding"))});
    fresh.push_back(std::move(result));
  }
  lines.push_back("the baseline passed " + counted(results.size() - fresh.size(), "known finding"));
  results = std::move(fresh);

  for (const Identity &entry : unmatched)
    if (covers(entry, baseline.root))
      lines.push_back(llvm::formatv("stale baseline entry, which no longer occurs: {0}: {1} ({2})",
                                    entry.file, entry.code, entry.check));
}

} // namespace fencelint
