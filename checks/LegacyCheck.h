#pragma once

#include "clang-tidy/ClangTidyCheck.h"

#include <memory>

namespace fencelint {

class UnitFindings;

/// `fencelint-legacy-atomic` or `fencelint-legacy-fence`, by the name that it is registered under.
class LegacyCheck : public clang::tidy::ClangTidyCheck {
public:
  LegacyCheck(llvm::StringRef name, clang::tidy::ClangTidyContext *context)
      : ClangTidyCheck(name, context), name(name) {}

  bool isLanguageVersionSupported(const clang::LangOptions &language) const override {
    return language.CUDA;
  }
  void registerPPCallbacks(const clang::SourceManager &sources, clang::Preprocessor *preprocessor,
                           clang::Preprocessor *moduleExpander) override;
  void registerMatchers(clang::ast_matchers::MatchFinder *finder) override;
  void check(const clang::ast_matchers::MatchFinder::MatchResult &result) override;

private:
  std::string name;
  std::shared_ptr<UnitFindings> unit;
};

} // namespace fencelint
