#include "rewriter/cli/Report.h"

#include "checks/rules/legacy/LegacyCalls.h"
#include "rewriter/compdb/OwnDeclarations.h"
#include "rewriter/report/Carets.h"
#include "rewriter/report/Results.h"
#include "rewriter/support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"

namespace fencelint {
namespace {

constexpr size_t mostNamed = 10;

llvm::StringRef hintFor(const PassError &error, bool withoutToolkit) {
  llvm::StringRef message = error.message;
  if (withoutToolkit && message.ends_with("file not found"))
    return "no CUDA toolkit is in use, and fencelint declares only its core; name a toolkit with "
           "--cuda-path, give the header's folder after '--', or use --exclude";
  if (message.ends_with("file not found"))
    return "give the build's compile_commands.json with -p, or include folders after '--'; "
           "generated headers must be built first";
  if (message.contains("changed during the run"))
    return "run again";
  if (error.line == 0)
    return "mend the cause, or leave the file out with --exclude";
  if (withoutToolkit)
    return "no CUDA toolkit is in use, and fencelint declares only its core; if nvcc accepts the "
           "file, name a toolkit with --cuda-path, or use --exclude";
  return "check that nvcc accepts the file with the same flags, -std and -arch among them; if only "
         "Clang objects, use --despite-errors or --exclude";
}

void printLines(const Finding &finding, llvm::StringRef severity, SourceFiles &files,
                llvm::raw_ostream &out) {
  auto print = [&](const Position &at, llvm::StringRef level, const std::string &message) {
    auto [line, column] = files.text(at.file).lineAndColumn(at.offset);
    out << printablePath(at.file) << ':' << line << ':' << column << ": " << level << ": "
        << printable(message) << '\n';
  };
  print(finding.at, severity, finding.message + " [" + finding.check + "]");
  for (const Note &note : finding.notes)
    print(note.at, "note", note.message);
}

/// The first few, and how many more there are.
std::string abridged(llvm::ArrayRef<std::string> names) {
  std::string text = llvm::join(names.take_front(mostNamed), ", ");
  return names.size() > mostNamed
             ? text + " and " + std::to_string(names.size() - mostNamed) + " more"
             : text;
}

void printPassedOver(llvm::ArrayRef<PassedOver> places, llvm::raw_ostream &out) {
  std::map<llvm::StringRef, std::vector<std::string>> byReason;
  for (const auto &[path, reason] : places)
    byReason[reason].push_back(printablePath(path));
  for (const auto &[reason, paths] : byReason)
    out << "passed over " << abridged(paths)
        << (paths.size() > mostNamed ? ", which --format=json lists: " : ": ") << printable(reason)
        << '\n';
}

void printInactive(llvm::ArrayRef<InactiveBranch> branches, llvm::raw_ostream &out) {
  if (branches.empty())
    return;
  std::set<std::string> macros;
  for (const InactiveBranch &branch : branches)
    macros.insert(branch.macros.begin(), branch.macros.end());
  out << "looked for no faults in " << branches.size()
      << (branches.size() == 1 ? " branch" : " branches") << " that these flags leave off";
  if (!macros.empty())
    out << " (" << printable(abridged(std::vector(macros.begin(), macros.end()))) << ')';
  out << ", which --format=json lists\n";
}

} // namespace

std::string counted(size_t count, llvm::StringRef noun) {
  return llvm::formatv("{0} {1}{2}", count, noun, count == 1 ? "" : "s");
}

void sortForReport(std::vector<Finding> &findings) {
  llvm::sort(findings, [](const Finding &a, const Finding &b) {
    return std::tie(a.at, a.check, a.message) < std::tie(b.at, b.check, b.message);
  });
}

void printFindings(std::vector<Finding> findings, SourceFiles &files, llvm::StringRef colour,
                   llvm::raw_ostream &out) {
  sortForReport(findings);
  if (colour == "always" || out.is_displayed()) {
    bool isWanted = out.has_colors() && llvm::StringRef(std::getenv("NO_COLOR")).empty();
    printWithCarets(findings, files, colour == "always" || (colour == "auto" && isWanted), out);
    return;
  }
  for (const Finding &finding : findings) {
    printLines(finding, "warning", files, out);
    out << finding.trace;
  }
}

void printRemarks(llvm::ArrayRef<Finding> remarks, SourceFiles &files, llvm::raw_ostream &out) {
  for (const Finding &remark : remarks) {
    printLines(remark, "remark", files, out);
    out << remark.trace;
  }
}

void printStatistics(llvm::ArrayRef<Finding> findings, llvm::raw_ostream &out) {
  std::map<llvm::StringRef, size_t> counts;
  for (const Finding &finding : findings)
    ++counts[finding.check];
  std::vector<std::pair<llvm::StringRef, size_t>> rows(counts.begin(), counts.end());
  llvm::sort(rows, [](const auto &a, const auto &b) {
    return std::tie(b.second, a.first) < std::tie(a.second, b.first);
  });
  for (const auto &[check, count] : rows)
    out << llvm::formatv("{0,6}  {1}\n", count, check);
}

void printFailures(llvm::ArrayRef<Failure> failures, const Toolchain &toolchain,
                   llvm::raw_ostream &out) {
  for (const Failure &failure : failures) {
    llvm::ArrayRef<PassError> shown = errorsToShow(failure);
    for (const PassError &error : shown) {
      out << printablePath(error.file.empty() ? failure.file : error.file);
      if (error.line != 0)
        out << ':' << error.line << ':' << error.column;
      out << ": error: " << printable(error.message) << '\n';
    }
    out << printablePath(failure.file) << ": note: not analysed";
    if (shown.size() < failure.errors.size())
      out << ", for these and " << counted(failure.errors.size() - shown.size(), "more error");
    out << "; " << hintFor(shown.front(), usesOwnDeclarations(toolchain)) << '\n';
  }
}

llvm::Error requireSomethingExamined(const Survey &survey, const Project &project) {
  const PathFilter &pathFilter = project.pathFilter;
  std::vector<std::string> folders;
  for (const std::string &path : pathFilter.ownership().paths()) {
    auto isInside = [&](llvm::StringRef file) { return isWithin(file, path); };
    // Beside a folder with CUDA, one of plain C++ is no mistake.
    bool hasSources = pathFilter.isExcluded(path) || llvm::any_of(pathFilter.files(), isInside) ||
                      llvm::any_of(survey.units, [&](const Unit &unit) {
                        return llvm::any_of(unit.reached, isInside);
                      });
    if (llvm::sys::fs::is_directory(path) && (survey.isEmpty() || !hasSources))
      folders.push_back("'" + displayPath(path) + "'");
  }
  if (folders.empty())
    return llvm::Error::success();
  printPassedOver(survey.passedOver, llvm::errs());
  return llvm::createStringError("found no CUDA source to examine in " + llvm::join(folders, ", ") +
                                 "; name the folder that holds it");
}

void printAccount(const Survey &survey, const Findings &findings, llvm::raw_ostream &out) {
  for (auto [refusal, count] : findings.byVerdict)
    if (refusal != edit::Refusal::None)
      out << "left " << count << ": " << legacy::explain(refusal) << '\n';
  for (const auto &[reason, count] : findings.dropped)
    out << "left " << count << ": " << printable(reason) << '\n';
  if (!findings.unsupported.empty())
    out << "found " << counted(findings.unsupported.size(), "call")
        << " that a target does not support\n";
  if (findings.suppressed != 0)
    out << "left " << findings.suppressed << ": NOLINT or --checks says so\n";
  for (const auto &[file, count] : findings.hidden)
    out << "hid " << counted(count, "finding") << ": " << printablePath(file) << " says so\n";
  for (const std::string &warning : findings.warnings)
    out << printable(warning) << '\n';
  if (findings.foreign != 0)
    out << "passed over " << counted(findings.foreign, "name") << " that "
        << (findings.foreign == 1 ? "is" : "are") << " not CUDA's\n";

  printPassedOver(survey.passedOver, out);
  if (!survey.uninstantiated.empty())
    out << "passed over " << counted(survey.uninstantiated.size(), "template")
        << " with device code that nothing instantiates, which --format=json lists\n";
  printInactive(survey.inactive, out);
  if (survey.isEmpty())
    out << "found no CUDA source to analyse\n";
  if (!findings.notAnalysed.empty())
    out << "could not analyse " << counted(findings.notAnalysed.size(), "kernel") << '\n';
  if (!survey.failures.empty())
    out << "could not analyse " << counted(survey.failures.size(), "file") << '\n';
}

} // namespace fencelint
