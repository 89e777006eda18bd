#include "rewriter/parse/CompilerBranches.h"

#include "clang/Lex/Preprocessor.h"

namespace fencelint {
namespace {

using namespace clang;

bool isClangsOwn(const Token &macro) {
  StringRef name = macro.getIdentifierInfo()->getName();
  return name.starts_with("__clang_") || name == "__CUDA__" || name == "__NVPTX__";
}

bool hasOtherValueInNvcc(const Token &macro) {
  StringRef name = macro.getIdentifierInfo()->getName();
  return isClangsOwn(macro) || name.starts_with("__GNUC_") || name == "__CUDACC_VER_BUILD__";
}

class Watcher : public PPCallbacks {
public:
  Watcher(Preprocessor &preprocessor, source::UserFiles &files, std::vector<SkippedBranch> &skipped)
      : preprocessor(preprocessor), files(files), skipped(skipped) {}

  void MacroExpands(const Token &name, const MacroDefinition &, SourceRange,
                    const MacroArgs *) override {
    sawCompilerMacro |= preprocessor.isParsingIfOrElifDirective() && hasOtherValueInNvcc(name);
  }
  void Defined(const Token &name, const MacroDefinition &, SourceRange) override {
    sawCompilerMacro |= isClangsOwn(name);
  }
  void Ifdef(SourceLocation at, const Token &name, const MacroDefinition &) override {
    sawCompilerMacro = isClangsOwn(name);
    meet(at);
  }
  void Ifndef(SourceLocation at, const Token &name, const MacroDefinition &macro) override {
    Ifdef(at, name, macro);
  }
  void If(SourceLocation at, SourceRange, ConditionValueKind) override { meet(at); }
  void Elif(SourceLocation, SourceRange, ConditionValueKind, SourceLocation start) override {
    meet(start);
  }
  void Else(SourceLocation, SourceLocation start) override { meet(start); }

  /// Directives nested in a skipped range make no calls, so it belongs to the latest conditional.
  void SourceRangeSkipped(SourceRange range, SourceLocation) override {
    if (!testsCompiler.contains(latest) || !preprocessor.isMacroDefined("__NVCC__"))
      return;
    const SourceManager &sources = preprocessor.getSourceManager();
    auto [file, offset] = sources.getDecomposedLoc(range.getBegin());
    if (StringRef path = files.path(file); !path.empty())
      skipped.push_back({{path.str(), offset}, sources.getFileOffset(range.getEnd())});
  }

private:
  /// Called after each condition, with the place of the `#if` that its chain starts with.
  void meet(SourceLocation start) {
    latest = start;
    if (std::exchange(sawCompilerMacro, false))
      testsCompiler.insert(start);
  }

  Preprocessor &preprocessor;
  source::UserFiles &files;
  std::vector<SkippedBranch> &skipped;
  llvm::DenseSet<SourceLocation> testsCompiler;
  SourceLocation latest;
  bool sawCompilerMacro = false;
};

} // namespace

void watchCompilerBranches(Preprocessor &preprocessor, source::UserFiles &files,
                           std::vector<SkippedBranch> &skipped) {
  preprocessor.addPPCallbacks(std::make_unique<Watcher>(preprocessor, files, skipped));
}

} // namespace fencelint
