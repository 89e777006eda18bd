#include "checks/text/Suppressions.h"

#include "clang-tidy/NoLintDirectiveHandler.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Tooling/Core/Diagnostic.h"

namespace fencelint {

struct Suppressions::State {
  explicit State(llvm::StringRef bytes) : file("source.cu", bytes) {}

  clang::SourceManagerForFile file;
  clang::tidy::NoLintDirectiveHandler handler;
};

Suppressions::Suppressions(const SourceText &text) {
  if (text.bytes().contains("NOLINT"))
    state = std::make_unique<State>(text.bytes());
}

Suppressions::~Suppressions() = default;

bool Suppressions::covers(llvm::StringRef check, unsigned offset) {
  if (!state)
    return false;
  clang::SourceManager &sources = state->file.get();
  clang::DiagnosticStorage noArguments;
  clang::Diagnostic diagnostic(&sources.getDiagnostics(),
                               sources.getComposedLoc(sources.getMainFileID(), offset), 0,
                               noArguments, "");
  llvm::SmallVector<clang::tooling::Diagnostic, 1> unmatchedBlocks;
  return state->handler.shouldSuppress(clang::DiagnosticsEngine::Warning, diagnostic, check,
                                       unmatchedBlocks, /*AllowIO=*/true,
                                       /*EnableNoLintBlocks=*/true);
}

} // namespace fencelint
