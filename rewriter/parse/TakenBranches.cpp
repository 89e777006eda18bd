#include "rewriter/parse/TakenBranches.h"

#include "clang/Lex/Preprocessor.h"

namespace fencelint {
namespace {

using namespace clang;

class Watcher : public PPCallbacks {
public:
  Watcher(const SourceManager &sources, source::UserFiles &files, std::set<Position> &taken)
      : sources(sources), files(files), taken(taken) {}

  // The other overloads are for conditions that are not evaluated.
  using PPCallbacks::Elifdef;
  using PPCallbacks::Elifndef;

  void If(SourceLocation at, SourceRange, ConditionValueKind value) override {
    meet(at, at, value == CVK_True);
  }
  void Ifdef(SourceLocation at, const Token &, const MacroDefinition &macro) override {
    meet(at, at, static_cast<bool>(macro));
  }
  void Ifndef(SourceLocation at, const Token &, const MacroDefinition &macro) override {
    meet(at, at, !macro);
  }
  void Elif(SourceLocation at, SourceRange, ConditionValueKind value,
            SourceLocation start) override {
    meet(at, start, value == CVK_True);
  }
  void Elifdef(SourceLocation at, const Token &, const MacroDefinition &macro) override {
    meet(at, latest, static_cast<bool>(macro));
  }
  void Elifndef(SourceLocation at, const Token &, const MacroDefinition &macro) override {
    meet(at, latest, !macro);
  }
  void Else(SourceLocation at, SourceLocation start) override {
    meet(at, start, !decided.contains(start));
  }

private:
  void meet(SourceLocation directive, SourceLocation start, bool isTaken) {
    latest = start;
    if (!isTaken)
      return;
    auto [file, offset] = sources.getDecomposedLoc(directive);
    decided.insert(start);
    if (StringRef path = files.path(file); !path.empty())
      taken.insert({path.str(), offset});
  }

  const SourceManager &sources;
  source::UserFiles &files;
  std::set<Position> &taken;
  llvm::DenseSet<SourceLocation> decided; ///< The `#if` of each chain that has taken a branch.
  /// Of the chain that was met last. Directives in a skipped branch make no calls.
  SourceLocation latest;
};

} // namespace

void watchTakenBranches(Preprocessor &preprocessor, source::UserFiles &files,
                        std::set<Position> &taken) {
  preprocessor.addPPCallbacks(
      std::make_unique<Watcher>(preprocessor.getSourceManager(), files, taken));
}

} // namespace fencelint
