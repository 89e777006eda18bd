#include "rewriter/report/Carets.h"

#include "checks/core/ByteOrderMark.h"
#include "rewriter/report/Results.h"
#include "rewriter/support/Files.h"

#include "clang/Basic/LangOptions.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Frontend/TextDiagnostic.h"

namespace fencelint {

void printWithCarets(llvm::ArrayRef<Finding> findings, SourceFiles &files, bool colours,
                     llvm::raw_ostream &out) {
  using Level = clang::DiagnosticsEngine::Level;
  clang::LangOptions language;
  clang::DiagnosticOptions options;
  options.ShowColors = colours;
  out.enable_colors(colours);

  std::map<std::string, clang::SourceManagerForFile> managers;
  auto print = [&](Level level, const Position &at, const std::string &message) {
    // Clang would count a byte order mark as three columns.
    llvm::StringRef whole = files.text(at.file).bytes();
    llvm::StringRef bytes = whole;
    bytes.consume_front(byteOrderMark);
    clang::SourceManager &sources =
        managers.try_emplace(at.file, printablePath(at.file), bytes).first->second.get();
    clang::SourceLocation location =
        sources.getComposedLoc(sources.getMainFileID(), at.offset - (whole.size() - bytes.size()));
    clang::TextDiagnostic(out, language, options)
        .emitDiagnostic(clang::FullSourceLoc(location, sources), level, printable(message), {}, {});
  };
  for (const Finding &finding : findings) {
    print(Level::Warning, finding.at, finding.message + " [" + finding.check + "]");
    for (const Note &note : finding.notes)
      print(Level::Note, note.at, note.message);
    out << finding.trace;
  }
}

} // namespace fencelint
