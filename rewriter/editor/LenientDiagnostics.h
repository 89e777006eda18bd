// Hides from the editor the errors that only Clang has.

#pragma once

#include "rewriter/parse/NvccLeniency.h"

#include "clang/Basic/Diagnostic.h"

namespace fencelint {

/// Passes on all diagnostics but the errors that nvcc lets pass, and their notes.
class LenientDiagnostics : public clang::DiagnosticConsumer {
public:
  /// `compiler`, if given, is made to read as nvcc does when it starts on a file.
  explicit LenientDiagnostics(clang::DiagnosticConsumer &target,
                              clang::CompilerInstance *compiler = nullptr)
      : target(target), compiler(compiler) {}

  void BeginSourceFile(const clang::LangOptions &language,
                       const clang::Preprocessor *preprocessor) override {
    if (compiler && preprocessor)
      readAsNvccDoes(*compiler);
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
  clang::CompilerInstance *compiler;
  bool dropping = false;
};

} // namespace fencelint
