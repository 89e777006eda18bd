// GitHub's workflow commands.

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

std::string data(llvm::StringRef text) { return escaped(text, "%\r\n"); }

std::string property(llvm::StringRef text) { return escaped(text, "%\r\n:,"); }

} // namespace

void printGitHub(const Results &results, llvm::raw_ostream &out) {
  for (const Result &result : results.list) {
    const Finding &finding = result.finding;
    auto [line, column] = results.lineAndColumn(finding.at);
    out << "::warning file=" << property(displayPath(finding.at.file)) << ",line=" << line
        << ",col=" << column << ",title=" << property(finding.check)
        << "::" << data(messageWithNotes(finding, results)) << '\n';
  }
  for (const Failure &failure : results.failures)
    out << "::error file=" << property(displayPath(failure.file))
        << ",title=fencelint::" << data(messageFor(failure)) << '\n';
}

void printGitHubNotice(llvm::StringRef message, llvm::raw_ostream &out) {
  out << "::notice title=fencelint::" << data(message) << '\n';
}

} // namespace fencelint
