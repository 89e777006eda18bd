#include "checks/source/Suppressions.h"

#include "clang-tidy/NoLintDirectiveHandler.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Tooling/Core/Diagnostic.h"
#include "llvm/ADT/StringExtras.h"

namespace fencelint::source {
namespace {

constexpr llvm::StringLiteral marker = "NOLINT";

/// The list in brackets at the start of `rest`, which must close on the same line.
std::vector<llvm::StringRef> readGlobs(llvm::StringRef rest) {
  std::vector<llvm::StringRef> globs;
  rest = rest.split('\n').first;
  if (rest.consume_front("(") && rest.contains(')'))
    for (llvm::StringRef glob : llvm::split(rest.split(')').first, ','))
      globs.push_back(glob.trim());
  return globs;
}

unsigned startOfNextLine(llvm::StringRef bytes, unsigned offset) {
  return std::min(bytes.find('\n', offset), bytes.size() - 1) + 1;
}

bool isInComment(const SourceText &text, unsigned offset) {
  size_t token = text.tokenAt(offset);
  return token == text.tokens().size() || text.tokens()[token].begin > offset;
}

} // namespace

struct Suppressions::State {
  explicit State(const SourceText &text) : path(text.path()), file("source.cu", text.bytes()) {}

  std::string path;
  clang::SourceManagerForFile file;
  clang::tidy::NoLintDirectiveHandler handler;
  llvm::SmallVector<clang::tooling::Diagnostic, 1> unmatchedBlocks;
};

Suppressions::Suppressions(const SourceText &text) {
  if (text.bytes().contains(marker))
    state = std::make_unique<State>(text);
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
  return state->handler.shouldSuppress(clang::DiagnosticsEngine::Warning, diagnostic, check,
                                       state->unmatchedBlocks, /*AllowIO=*/true,
                                       /*EnableNoLintBlocks=*/true);
}

std::vector<Finding> Suppressions::unmatchedBlocks() const {
  std::vector<Finding> findings;
  if (state)
    for (const clang::tooling::Diagnostic &error : state->unmatchedBlocks)
      findings.push_back({unmatchedBlockCheck.str(),
                          {state->path, error.Message.FileOffset},
                          error.Message.Message});
  return findings;
}

// clang-tidy keeps its own list of the comments private.
std::vector<Suppression> listSuppressions(const SourceText &text) {
  llvm::StringRef bytes = text.bytes();
  std::vector<Suppression> all;
  std::vector<Suppression> open;
  for (size_t found = bytes.find(marker); found != llvm::StringRef::npos;
       found = bytes.find(marker, found + 1)) {
    auto at = static_cast<unsigned>(found);
    if (!isInComment(text, at))
      continue;
    llvm::StringRef rest = bytes.drop_front(at + marker.size());
    llvm::StringRef form = rest.take_while(llvm::isAlpha);
    std::vector<llvm::StringRef> globs = readGlobs(rest.drop_front(form.size()));
    unsigned nextLine = startOfNextLine(bytes, at);
    if (form.empty()) {
      all.push_back({globs, static_cast<unsigned>(bytes.rfind('\n', at) + 1), nextLine});
    } else if (form == "NEXTLINE") {
      all.push_back({globs, nextLine, startOfNextLine(bytes, nextLine)});
    } else if (form == "BEGIN") {
      open.push_back({globs, at});
    } else if (form == "END" && !open.empty() && open.back().globs == globs) {
      all.push_back({open.back().globs, open.back().begin, at});
      open.pop_back();
    }
  }
  for (Suppression &comment : all)
    std::erase_if(comment.globs, [](llvm::StringRef glob) { return glob.starts_with("-"); });
  std::erase_if(all, [](const Suppression &comment) { return comment.globs.empty(); });
  return all;
}

unsigned anchor(const SourceText &text, unsigned offset) {
  return isInComment(text, offset) ? offset : text.tokens()[text.tokenAt(offset)].begin;
}

} // namespace fencelint::source
