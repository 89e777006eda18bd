// Scans and parses translation units.

#pragma once

#include "rewriter/compdb/CommandSource.h"
#include "rewriter/parse/PassRunner.h"
#include "rewriter/survey/PathFilter.h"
#include "rewriter/survey/SourceFiles.h"

#include <set>

namespace fencelint {

/// One translation unit, and what the passes over it have shown.
struct Unit {
  CompileCommand command;
  std::string file; ///< Real path.
  /// The configurations that the project builds, highest architecture first, with their scans.
  std::vector<std::pair<Configuration, PassResult>> scans;
  /// Configurations that it does not build, in which the unit was parsed to reach more calls.
  std::vector<Configuration> probes;
  std::set<std::string> reached; ///< The project's files that any pass read.
  std::vector<PassError> errors; ///< Of the first pass that had any.
  edit::Sites sites;             ///< What its parses resolved.
  std::vector<Finding> faults;
  DeviceTemplates templates;
  bool isLoneHeader = false; ///< No CUDA unit reaches the file, so it is read by itself.
  /// It is read only for what it makes of the headers. Its own errors do not count,
  /// since its flags are a guess or it is HIP.
  bool isBystander = false;

  bool isCuda() const { return command.driver != Driver::Host; }
  bool failed() const { return !errors.empty() && !isBystander; }
  bool reachesAny(const std::set<std::string> &files) const {
    return llvm::any_of(files, [&](const std::string &file) { return reached.contains(file); });
  }
};

/// A template counts as instantiated if any view instantiates it.
void mergeTemplates(const DeviceTemplates &views, DeviceTemplates &all);

/// What each step of a survey works with.
struct Project {
  const CommandSource &commands;
  const PathFilter &pathFilter;
  SourceFiles &files;
  PassRunner &runner;
  /// Whether a unit that is missed could make an edit or a comparison wrong. If not, short cuts are
  /// taken to find the units that include the user's files.
  bool needsEveryIncluder = false;
  const PathFilter *checkout = nullptr; ///< Where to look for those, if there is no database.

  struct Request {
    const Unit *unit;
    Configuration configuration;
    std::vector<LaunchSummary> launches;
  };

  /// A pass that read another version of a file than `files` holds comes back as an error.
  std::vector<PassResult> run(Pass::Kind kind, llvm::ArrayRef<Request> requests,
                              llvm::StringRef activity, const Overlay &overlay = {}) const;

  /// Scans each command in every configuration that it builds.
  std::vector<Unit> scan(llvm::ArrayRef<CompileCommand> unitCommands) const;

  /// Parses each unit in the configurations that matter; one that failed its scan, only if asked.
  void parse(llvm::MutableArrayRef<Unit> units, bool despiteErrors = false) const;
};

} // namespace fencelint
