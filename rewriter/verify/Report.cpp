// Prints the outcome of a verification.

#include "rewriter/verify/Verifier.h"

#include "checks/core/Printable.h"
#include "rewriter/support/Files.h"

#include "llvm/ADT/StringExtras.h"

#include <map>
#include <set>

namespace fencelint {
namespace {

using Outcome = JobResult::Outcome;

std::string counted(size_t count, llvm::StringRef noun) {
  return std::to_string(count) + " " + noun.str() + (count == 1 ? "" : "s");
}

std::string describe(const Configuration &configuration) {
  std::string text = configuration.architecture.empty() ? "host" : configuration.architecture;
  for (const std::string &macro : configuration.macros)
    text += " " + macro;
  return text;
}

/// Prints each message once for a file, with all the configurations in which it holds.
void printProblems(llvm::ArrayRef<JobResult> results, llvm::raw_ostream &out) {
  std::map<std::string, std::vector<std::string>> configurations;
  std::vector<std::string> lines;
  for (const JobResult &result : results) {
    auto add = [&](const std::string &message) {
      auto [entry, isNew] =
          configurations.try_emplace(printablePath(result.file) + ": " + printable(message));
      if (isNew)
        lines.push_back(entry->first);
      entry->second.push_back(describe(result.configuration));
    };
    llvm::for_each(result.differences, add);
    if (result.outcome == Outcome::Failed)
      add("error: " + result.error);
  }
  for (const std::string &line : lines)
    out << line << " (" << llvm::join(configurations[line], ", ") << ")\n";
}

/// The results that had one outcome.
struct Tally {
  size_t builds = 0;
  /// A kernel counts once, in however many configurations it was built.
  std::map<std::string, unsigned> kernelsByFile;
  std::vector<std::string> architectures;
  std::set<std::string> departures;

  void add(const JobResult &result) {
    ++builds;
    departures.insert(result.departures.begin(), result.departures.end());
    unsigned &kernels = kernelsByFile[result.file];
    kernels = std::max(kernels, result.identicalKernels);
    std::string architecture = describe({result.configuration.architecture});
    if (!llvm::is_contained(architectures, architecture))
      architectures.push_back(architecture);
  }

  size_t kernels() const { return llvm::sum_of(llvm::make_second_range(kernelsByFile)); }

  std::string where() const {
    std::vector<std::string> sorted = architectures;
    llvm::sort(sorted,
               [](llvm::StringRef a, llvm::StringRef b) { return a.compare_numeric(b) < 0; });
    return counted(kernelsByFile.size(), "file") + " (" + llvm::join(sorted, ", ") + ")" +
           (departures.empty() ? "" : ", built " + printable(llvm::join(departures, " and ")));
  }
};

} // namespace

int reportBuilds(llvm::ArrayRef<JobResult> results, llvm::raw_ostream &out) {
  std::vector<JobResult> failed;
  llvm::copy_if(results, std::back_inserter(failed),
                [](const JobResult &result) { return result.outcome == Outcome::Failed; });
  printProblems(failed, out);
  Tally tally;
  for (const JobResult &result : failed.empty() ? results : llvm::ArrayRef(failed))
    if (result.outcome != Outcome::PassedOver)
      tally.add(result);
  out << (failed.empty() ? "repairs and tightenings compile in "
                         : "repairs and tightenings could not be compiled in ")
      << tally.where() << '\n';
  return failed.empty() ? 0 : 2;
}

int reportVerification(llvm::ArrayRef<JobResult> results, llvm::raw_ostream &out) {
  printProblems(results, out);
  std::map<Outcome, Tally> tallies;
  for (const JobResult &result : results)
    tallies[result.outcome].add(result);
  const Tally &identical = tallies[Outcome::Identical];
  const Tally &different = tallies[Outcome::Different];
  const Tally &failed = tallies[Outcome::Failed];
  const Tally &passedOver = tallies[Outcome::PassedOver];

  std::vector<std::string> parts;
  if (different.builds > 0)
    parts.push_back("machine code differs in " + different.where());
  if (failed.builds > 0)
    parts.push_back("machine code could not be compared in " + failed.where());
  if (parts.empty() && identical.builds == 0)
    parts.emplace_back("no machine code was compared");
  else if (parts.empty() && identical.kernels() == 0)
    parts.push_back("no kernels to compare in " + identical.where());
  else if (parts.empty())
    parts.push_back("machine code identical: " + counted(identical.kernels(), "kernel") + " in " +
                    identical.where());
  if (passedOver.builds > 0)
    parts.push_back("passed over " + counted(passedOver.builds, "configuration") + " of " +
                    passedOver.where() + " in which the old code does not build");
  out << llvm::join(parts, "; ") << '\n';

  if (failed.builds > 0 || (!results.empty() && passedOver.builds == results.size()))
    return 2;
  return different.builds > 0 ? 1 : 0;
}

} // namespace fencelint
