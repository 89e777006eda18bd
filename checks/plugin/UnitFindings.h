// Shares one analysis among the checks, and divides its edits among their warnings.

#pragma once

#include "checks/core/KernelAnalysis.h"
#include "checks/edit/TokenFacts.h"
#include "checks/source/Suppressions.h"

#include <set>

namespace clang {
class ASTContext;
namespace syntax {
class Token;
} // namespace syntax
} // namespace clang

namespace fencelint::plugin {

/// The analysis of one translation unit under clang-tidy, which all our checks share.
///
/// clang-tidy applies an insertion once for each warning that has it, and drops fixes that overlap.
/// So the fixes of all checks are planned together, and each edit goes to one warning.
/// In an editor each fix is applied alone, so there each is complete in itself.
class UnitFindings {
public:
  /// The first check to ask starts the analysis.
  static std::shared_ptr<UnitFindings> of(clang::Preprocessor &preprocessor, bool inEditor);
  UnitFindings(clang::Preprocessor &preprocessor, bool inEditor);

  /// clangd keeps the preprocessor's token watcher to itself. This hands the tokens that it has
  /// collected to the analysis under way on this thread, if there is one.
  static void replay(llvm::ArrayRef<clang::syntax::Token> tokens);

  /// Call for every check that runs, before the first `report`.
  void enable(const std::string &check, bool strict) { isStrict[check] = strict; }

  /// One check's findings. A repair, if there is one, consists of edits alone.
  std::vector<Finding> report(llvm::StringRef check, clang::ASTContext &ast);

  clang::SourceLocation location(const Position &position) const;

private:
  void analyse(clang::ASTContext &ast);
  void analyseForEditor(clang::ASTContext &ast);
  void confineToMainFile();
  void addLegacyFindings();
  void addFaults(std::vector<Finding> faults);
  std::optional<Repair> repairAlone(const Repair &repair);
  std::vector<Edit> repairEdits(llvm::ArrayRef<Repair> group);
  KernelAnalysis kernelAnalysis() const;
  bool isSuppressed(const Finding &finding);
  const source::SourceText &text(const std::string &path) { return files.text(files.file(path)); }

  clang::Preprocessor &preprocessor;
  bool inEditor;
  source::UserFiles files;
  edit::TokenFacts facts;
  std::map<std::string, bool, std::less<>> isStrict;
  std::optional<edit::Sites> sites;
  std::vector<Finding> findings;
  std::map<std::string, source::Suppressions> suppressions;
  /// For each file that gets the include, the edits of the exact fix that brings it.
  std::map<std::string, std::set<Edit>> includeCarriers;
};

} // namespace fencelint::plugin
