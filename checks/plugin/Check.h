// The clang-tidy check that stands for each row of the table of checks.

#pragma once

#include "checks/core/Finding.h"

#include "clang-tidy/ClangTidyCheck.h"

#include <memory>

namespace fencelint::plugin {

class UnitFindings;

/// Presents the findings of whichever check it is registered as.
class Check : public clang::tidy::ClangTidyCheck {
public:
  Check(llvm::StringRef name, clang::tidy::ClangTidyContext *context)
      : ClangTidyCheck(name, context), name(name), strict(Options.get("Strict", false)) {}

  void storeOptions(clang::tidy::ClangTidyOptions::OptionMap &options) override;

  bool isLanguageVersionSupported(const clang::LangOptions &language) const override {
    return language.CUDA;
  }
  void registerPPCallbacks(const clang::SourceManager &sources, clang::Preprocessor *preprocessor,
                           clang::Preprocessor *moduleExpander) override;
  void registerMatchers(clang::ast_matchers::MatchFinder *finder) override;
  void check(const clang::ast_matchers::MatchFinder::MatchResult &result) override;

private:
  void attach(const clang::DiagnosticBuilder &diagnostic, llvm::ArrayRef<Edit> edits) const;

  std::string name;
  bool strict;
  std::shared_ptr<UnitFindings> unit;
};

} // namespace fencelint::plugin
