// fencelint's own JSON, and GitLab's code quality report.

#include "checks/core/CheckTable.h"
#include "rewriter/report/Identity.h"
#include "rewriter/report/Results.h"
#include "rewriter/support/Files.h"

#include "llvm/Support/JSON.h"

namespace fencelint {
namespace {

using llvm::json::Array;
using llvm::json::Object;

Object placed(const Position &at, const Results &results, Object fields) {
  auto [line, column] = results.lineAndColumn(at);
  fields["file"] = unicode(displayPath(at.file));
  fields["line"] = line;
  fields["column"] = column;
  return fields;
}

llvm::json::Value describeFix(const Result &result, const Results &results) {
  if (result.fix.empty())
    return nullptr;
  Array edits;
  for (const Edit &edit : result.fix)
    edits.push_back(placed(
        edit.at, results,
        Object{{"offset", edit.at.offset}, {"length", edit.length}, {"text", unicode(edit.text)}}));
  return Object{{"grade", gradeOf(result.finding)}, {"edits", std::move(edits)}};
}

Object issue(llvm::StringRef check, llvm::StringRef description, std::string fingerprint,
             llvm::StringRef severity, llvm::StringRef file, unsigned line) {
  return Object{{"check_name", check},
                {"description", unicode(description)},
                {"fingerprint", std::move(fingerprint)},
                {"severity", severity},
                {"location",
                 Object{{"path", unicode(displayPath(file))}, {"lines", Object{{"begin", line}}}}}};
}

llvm::StringRef severityOf(const Finding &finding) {
  if (finding.check == notAnalysedCheck)
    return "blocker";
  return isFault(finding) ? "major" : "minor";
}

void print(const llvm::json::Value &value, llvm::raw_ostream &out) {
  llvm::json::OStream(out, 2).value(value);
  out << '\n';
}

} // namespace

void printJson(const Results &results, llvm::raw_ostream &out) {
  Array findings;
  Array failures;
  for (const Result &result : results.list) {
    if (result.finding.check == notAnalysedCheck)
      failures.push_back(
          placed(result.finding.at, results, Object{{"message", unicode(result.finding.message)}}));
    Array notes;
    for (const Note &note : result.finding.notes)
      notes.push_back(placed(note.at, results, Object{{"message", unicode(note.message)}}));
    findings.push_back(placed(result.finding.at, results,
                              Object{{"check", result.finding.check},
                                     {"message", unicode(result.finding.message)},
                                     {"fingerprint", result.fingerprint},
                                     {"notes", std::move(notes)},
                                     {"fix", describeFix(result, results)}}));
    if (!result.finding.trace.empty())
      (*findings.back().getAsObject())["trace"] = result.finding.trace;
  }
  for (const Failure &failure : results.failures)
    failures.push_back(Object{{"file", unicode(displayPath(failure.file))},
                              {"message", unicode(messageFor(failure))}});
  Array templates;
  for (const auto &[at, pattern] : results.uninstantiated)
    templates.push_back(placed(at, results, Object{{"name", unicode(pattern.name)}}));
  Array branches;
  for (const auto &[at, macros] : results.inactive)
    branches.push_back(
        placed(at, results, Object{{"macros", Array(llvm::map_range(macros, unicode))}}));
  Array passedOver;
  for (const auto &[path, reason] : results.passedOver)
    passedOver.push_back(Object{{"file", unicode(displayPath(path))}, {"reason", unicode(reason)}});
  print(Object{{"version", 1},
               {"findings", std::move(findings)},
               {"notAnalysed", std::move(failures)},
               {"uninstantiatedTemplates", std::move(templates)},
               {"inactiveBranches", std::move(branches)},
               {"passedOver", std::move(passedOver)}},
        out);
}

void printGitLab(const Results &results, llvm::raw_ostream &out) {
  Array issues;
  for (const auto &[finding, fingerprint, fix] : results.list)
    issues.push_back(issue(finding.check, messageWithNotes(finding, results), fingerprint,
                           severityOf(finding), finding.at.file,
                           results.lineAndColumn(finding.at).first));
  // An empty report would look clean.
  for (const Failure &failure : results.failures)
    issues.push_back(
        issue(notAnalysedCheck, messageFor(failure),
              Identity{displayPath(failure.file), notAnalysedCheck.str()}.fingerprint(0), "blocker",
              failure.file, 1));
  print(std::move(issues), out);
}

} // namespace fencelint
