// GitHub's workflow commands.

#include "checks/core/CheckTable.h"
#include "rewriter/report/Results.h"
#include "rewriter/support/Files.h"

#include "llvm/ADT/StringExtras.h"

namespace fencelint {
namespace {

std::string escaped(llvm::StringRef text, llvm::StringRef special) {
  std::string result;
  for (char c : unicode(text))
    result += special.contains(c) ? '%' + llvm::toHex(llvm::StringRef(&c, 1))
                                  : printable(llvm::StringRef(&c, 1));
  return result;
}

std::string asMessage(llvm::StringRef text) { return escaped(text, "%\r\n"); }

std::string asProperty(llvm::StringRef text) { return escaped(text, "%\r\n:,"); }

} // namespace

void printGitHub(const Results &results, llvm::raw_ostream &out) {
  for (const Failure &failure : results.failures)
    out << "::error file=" << asProperty(displayPath(failure.file))
        << ",title=fencelint::" << asMessage(messageFor(failure)) << '\n';
  // GitHub shows ten warnings of a step, which must not all go to legacy calls.
  std::vector<const Finding *> findings;
  for (bool faults : {true, false})
    for (const Result &result : results.list)
      if (isFault(result.finding) == faults)
        findings.push_back(&result.finding);
  for (const Finding *finding : findings) {
    auto [line, column] = results.lineAndColumn(finding->at);
    out << (finding->check == notAnalysedCheck ? "::error" : "::warning")
        << " file=" << asProperty(displayPath(finding->at.file)) << ",line=" << line
        << ",col=" << column << ",title=" << asProperty(finding->check)
        << "::" << asMessage(messageWithNotes(*finding, results)) << '\n';
  }
}

void printGitHubNotice(llvm::StringRef message, llvm::raw_ostream &out) {
  out << "::notice title=fencelint::" << asMessage(message) << '\n';
}

} // namespace fencelint
