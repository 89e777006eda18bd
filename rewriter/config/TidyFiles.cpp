#include "rewriter/config/TidyFiles.h"

#include "checks/core/CheckTable.h"
#include "rewriter/support/Files.h"

#include "clang-tidy/ClangTidyOptions.h"
#include "clang-tidy/GlobList.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/YAMLParser.h"

namespace fencelint {
namespace {

using clang::tidy::ClangTidyOptions;

/// A check's `Strict`, which is false if unset; nothing if the value is no truth value.
std::optional<bool> strictOption(const ClangTidyOptions &options, llvm::StringRef check) {
  auto entry = options.CheckOptions.find((check + ".Strict").str());
  if (entry == options.CheckOptions.end())
    return false;
  llvm::StringRef value = entry->second.Value;
  if (long long number = 0; !value.getAsInteger(10, number))
    return number != 0;
  return llvm::yaml::parseBool(value);
}

/// Empty if all values are sound. clang-tidy would let a broken expression match nothing.
std::string findBadValue(const ClangTidyOptions &options) {
  for (const auto &[key, pattern] :
       {std::pair("HeaderFilterRegex", options.HeaderFilterRegex),
        std::pair("ExcludeHeaderFilterRegex", options.ExcludeHeaderFilterRegex)})
    if (std::string why; pattern && !pattern->empty() && !llvm::Regex(*pattern).isValid(why))
      return llvm::formatv("{0} is not a regular expression: {1}", key, why);
  for (const CheckInfo &check : allChecks)
    if (!strictOption(options, check.name))
      return (check.name + ".Strict must be true or false").str();
  return "";
}

/// Old versions of clang-tidy put this key in every file that they wrote. Version 22 passes over
/// such a file, and so may we if it has nothing to say to us.
bool isMerelyOld(const llvm::SMDiagnostic &problem, llvm::StringRef text) {
  return problem.getMessage() == "unknown key 'AnalyzeTemporaryDtors'" && !mentionsFencelint(text);
}

Rules withCommandLine(Rules rules, const Selection &selection) {
  rules.enabled = Selection::effective(selection.apply(selection.checks, std::move(rules.enabled)));
  if (selection.strict)
    rules.strict = rules.enabled;
  return rules;
}

} // namespace

/// clang-tidy prints a file's mistakes and carries on without it. This keeps them instead.
class TidyFiles::Reader : public clang::tidy::FileOptionsProvider {
public:
  Reader() : FileOptionsProvider({}, {}, {}) {
    ConfigHandlers = {{".clang-tidy", [this](llvm::MemoryBufferRef file) { return parse(file); }}};
  }

  std::string mistake;
  std::set<std::string> warnings;

private:
  ClangTidyOptions parse(llvm::MemoryBufferRef file) {
    std::string name = displayPath(file.getBufferIdentifier());
    std::optional<llvm::SMDiagnostic> problem;
    llvm::ErrorOr<ClangTidyOptions> options =
        clang::tidy::parseConfigurationWithDiags(file, [&](const llvm::SMDiagnostic &diagnostic) {
          if (!problem)
            problem = diagnostic;
        });
    if (options) {
      if (std::string bad = findBadValue(*options); !bad.empty())
        reject(name + ": " + bad);
      warnOfUnknownChecks(options->Checks.value_or(""), name);
      return *options;
    }
    if (!problem)
      reject(name + ": " + options.getError().message());
    else if (!isMerelyOld(*problem, file.getBuffer()))
      reject(llvm::formatv("{0}:{1}:{2}: {3}", name, problem->getLineNo(),
                           problem->getColumnNo() + 1, problem->getMessage()));
    return {.InheritParentConfig = true};
  }

  void reject(std::string message) {
    if (mistake.empty())
      mistake = std::move(message);
  }

  void warnOfUnknownChecks(llvm::StringRef globs, llvm::StringRef name) {
    clang::tidy::GlobList list(globs);
    for (const auto &glob : list.getItems())
      if (mentionsFencelint(glob.Text) && checksMatching(glob.Text).empty())
        warnings.insert(llvm::formatv("'{0}' in {1} matches no check", glob.Text, name));
  }
};

TidyFiles::TidyFiles(Selection selection)
    : selection(std::move(selection)),
      plain(withCommandLine({.enabled = this->selection.defaults()}, this->selection)),
      reader(std::make_unique<Reader>()) {}

TidyFiles::~TidyFiles() = default;

const Rules &TidyFiles::rulesFor(llvm::StringRef mainFile) {
  auto [entry, isNew] = byFolder.try_emplace(llvm::sys::path::parent_path(mainFile).str());
  if (!isNew)
    return entry->second;

  Rules rules{.enabled = selection.defaults()};
  bool speaksOfUs = false;
  for (const auto &[layer, path] : reader->getRawOptions(mainFile)) {
    if (layer.Checks && mentionsFencelint(*layer.Checks)) {
      speaksOfUs = true;
      rules.enabled = selection.apply(*layer.Checks, std::move(rules.enabled));
    }
    if (speaksOfUs && llvm::sys::path::is_absolute(path))
      rules.source = path;
  }
  ClangTidyOptions merged = reader->getOptions(mainFile);
  for (const CheckInfo &check : allChecks)
    if (strictOption(merged, check.name).value_or(false))
      rules.strict.insert(check.name);
  // A filter that was written for other checks must not make headers pass as clean.
  if (speaksOfUs) {
    rules.headers = llvm::Regex(merged.HeaderFilterRegex.value_or(".*"));
    rules.excludedHeaders = llvm::Regex(merged.ExcludeHeaderFilterRegex.value_or(""));
  }
  entry->second = withCommandLine(std::move(rules), selection);
  // A slip of the pen must not switch a gate off.
  if (entry->second.enabled.empty() && !reader->warnings.empty() && reader->mistake.empty())
    reader->mistake = *reader->warnings.begin() + ", and none is left on";
  return entry->second;
}

llvm::Error TidyFiles::error() const {
  return reader->mistake.empty() ? llvm::Error::success()
                                 : llvm::createStringError(llvm::Twine(reader->mistake));
}

const std::set<std::string> &TidyFiles::warnings() const { return reader->warnings; }

} // namespace fencelint
