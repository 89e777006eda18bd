// SARIF 2.1.0.

#include "checks/core/CheckTable.h"
#include "rewriter/report/CheckPages.h"
#include "rewriter/report/Results.h"
#include "rewriter/support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/JSON.h"

namespace fencelint {
namespace {

using llvm::json::Array;
using llvm::json::Object;

constexpr llvm::StringLiteral baseId = "SRCROOT";

std::string uriPath(llvm::StringRef path) {
  std::string uri;
  for (char c : path) {
    if (llvm::isAlnum(c) || llvm::StringRef("-._~/").contains(c))
      uri += c;
    else
      uri += '%' + llvm::toHex(llvm::StringRef(&c, 1));
  }
  return uri;
}

Object artifact(llvm::StringRef file) {
  std::string shown = displayPath(file);
  if (shown.starts_with('/'))
    return Object{{"uri", "file://" + uriPath(shown)}};
  return Object{{"uri", uriPath(shown)}, {"uriBaseId", baseId}};
}

/// In a message, braces make placeholders and brackets make links.
std::string plain(llvm::StringRef text) {
  std::string escaped;
  for (char c : unicode(text)) {
    if (c == '{' || c == '}')
      escaped += c;
    else if (c == '[' || c == ']' || c == '\\')
      escaped += '\\';
    escaped += c;
  }
  return escaped;
}

Object message(llvm::StringRef text) { return Object{{"text", plain(text)}}; }

/// GitHub shows a related location only if the message links to it.
Object linkedMessage(const Finding &finding) {
  std::string text = plain(finding.message);
  for (auto [id, note] : llvm::enumerate(finding.notes))
    text += "\n[" + plain(note.message) + "](" + std::to_string(id) + ")";
  return Object{{"text", std::move(text)}};
}

std::pair<unsigned, size_t> lineAndUtf16Column(const source::SourceText &text, unsigned offset) {
  auto [line, column] = text.lineAndColumn(offset);
  llvm::SmallVector<llvm::UTF16> before;
  llvm::convertUTF8ToUTF16String(unicode(text.bytes().take_front(offset).take_back(column - 1)),
                                 before);
  return {line, before.size() + 1};
}

Object region(const source::SourceText &text, unsigned begin, unsigned end) {
  auto [startLine, startColumn] = lineAndUtf16Column(text, begin);
  auto [endLine, endColumn] = lineAndUtf16Column(text, end);
  return Object{{"startLine", startLine},
                {"startColumn", startColumn},
                {"endLine", endLine},
                {"endColumn", endColumn}};
}

/// Covers the name that starts at a position.
Object location(const Position &at, SourceFiles &files) {
  const source::SourceText &text = files.text(at.file);
  size_t length = text.bytes()
                      .substr(at.offset)
                      .take_while([](char c) { return llvm::isAlnum(c) || c == '_'; })
                      .size();
  return Object{
      {"physicalLocation", Object{{"artifactLocation", artifact(at.file)},
                                  {"region", region(text, at.offset, at.offset + length)}}}};
}

Object describeFix(const Result &result, SourceFiles &files) {
  std::map<std::string, Array> byFile;
  for (const Edit &edit : result.fix)
    byFile[edit.at.file].push_back(
        Object{{"deletedRegion",
                region(files.text(edit.at.file), edit.at.offset, edit.at.offset + edit.length)},
               {"insertedContent", Object{{"text", unicode(edit.text)}}}});
  Array changes;
  for (auto &[file, replacements] : byFile)
    changes.push_back(
        Object{{"artifactLocation", artifact(file)}, {"replacements", std::move(replacements)}});
  const Finding &finding = result.finding;
  return Object{{"description", message(finding.repair ? finding.notes.back().message
                                                       : "spell out the order and the scope")},
                {"artifactChanges", std::move(changes)},
                {"properties", Object{{"grade", gradeOf(finding)}}}};
}

llvm::StringRef levelOf(llvm::StringRef check) {
  return check == notAnalysedCheck ? "error" : "warning";
}

Object describeResult(const Result &result, SourceFiles &files) {
  const Finding &finding = result.finding;
  Object described{{"ruleId", finding.check},
                   {"level", levelOf(finding.check)},
                   {"message", linkedMessage(finding)},
                   {"locations", Array{location(finding.at, files)}},
                   {"partialFingerprints", Object{{"fencelint/v1", result.fingerprint}}}};
  Array related;
  for (const Note &note : finding.notes) {
    Object place = location(note.at, files);
    place["id"] = related.size();
    place["message"] = message(note.message);
    related.push_back(std::move(place));
  }
  if (!related.empty())
    described["relatedLocations"] = std::move(related);
  if (!result.fix.empty())
    described["fixes"] = Array{describeFix(result, files)};
  return described;
}

Object driver() {
  Array rules;
  for (const CheckPage &page : checkPages())
    rules.push_back(Object{{"id", page.check},
                           {"shortDescription", message(page.summary())},
                           {"fullDescription", message(page.description())},
                           {"help", Object{{"text", page.markdown}, {"markdown", page.markdown}}},
                           {"defaultConfiguration", Object{{"level", levelOf(page.check)}}}});
  return Object{{"name", "fencelint"}, {"version", FENCELINT_VERSION}, {"rules", std::move(rules)}};
}

Array wholeFile(llvm::StringRef file) {
  return Array{Object{{"physicalLocation", Object{{"artifactLocation", artifact(file)}}}}};
}

Object invocation(const Results &results) {
  Array notifications;
  for (const auto &[path, reason] : results.passedOver)
    notifications.push_back(Object{{"level", "note"},
                                   {"message", message("passed over: " + reason)},
                                   {"locations", wholeFile(path)}});
  for (const Failure &failure : results.failures)
    notifications.push_back(Object{{"level", "error"},
                                   {"message", message(messageFor(failure))},
                                   {"locations", wholeFile(failure.file)}});
  return Object{{"executionSuccessful", results.failures.empty()},
                {"toolExecutionNotifications", std::move(notifications)}};
}

} // namespace

void printSarif(const Results &results, llvm::raw_ostream &out) {
  Array described;
  for (const Result &result : results.list)
    described.push_back(describeResult(result, results.files));
  std::string base = "file://" + uriPath(llvm::StringRef(realPath(".")).rtrim('/')) + '/';
  Object run{{"tool", Object{{"driver", driver()}}},
             {"columnKind", "utf16CodeUnits"},
             {"originalUriBaseIds", Object{{baseId, Object{{"uri", std::move(base)}}}}},
             {"invocations", Array{invocation(results)}},
             {"results", std::move(described)}};
  llvm::json::OStream(out, 2).value(
      Object{{"$schema", "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/"
                         "sarif-schema-2.1.0.json"},
             {"version", "2.1.0"},
             {"runs", Array{std::move(run)}}});
  out << '\n';
}

} // namespace fencelint
