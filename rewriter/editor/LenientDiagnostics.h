#pragma once

#include "rewriter/parse/NvccLeniency.h"

namespace fencelint {

/// Passes on all diagnostics but the errors that nvcc lets pass, and their notes.
class LenientDiagnostics : public clang::DiagnosticConsumer {
public:
  explicit LenientDiagnostics(clang::DiagnosticConsumer &target) : target(target) {}

  void BeginSourceFile(const clang::LangOptions &language,
                       const clang::Preprocessor *preprocessor) override {
    target.BeginSourceFile(language, preprocessor);
  }
  void EndSourceFile() override { target.EndSourceFile(); }

  void HandleDiagnostic(clang::DiagnosticsEngine::Level level,
                        const clang::Diagnostic &diagnostic) override {
    if (level != clang::DiagnosticsEngine::Note)
      dropping = nvccOnlyWarns(diagnostic);
    if (dropping)
      return;
    DiagnosticConsumer::HandleDiagnostic(level, diagnostic);
    target.HandleDiagnostic(level, diagnostic);
  }

private:
  clang::DiagnosticConsumer &target;
  bool dropping = false;
};

} // namespace fencelint
