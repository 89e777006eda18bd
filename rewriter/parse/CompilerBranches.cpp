#include "rewriter/parse/CompilerBranches.h"

#include "checks/source/Conditionals.h"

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
    sawCompilerMacro |=
        preprocessor.isParsingIfOrElifDirective() &&
        (hasOtherValueInNvcc(name) || setByCompiler.contains(name.getIdentifierInfo()->getName()));
  }
  void Defined(const Token &name, const MacroDefinition &, SourceRange) override {
    sawCompilerMacro |= isClangsOwn(name);
  }
  void Ifdef(SourceLocation at, const Token &name, const MacroDefinition &) override {
    sawCompilerMacro = isClangsOwn(name);
    meet(at, at);
  }
  void Ifndef(SourceLocation at, const Token &name, const MacroDefinition &macro) override {
    Ifdef(at, name, macro);
  }
  void If(SourceLocation at, SourceRange, ConditionValueKind) override { meet(at, at); }
  void Elif(SourceLocation at, SourceRange, ConditionValueKind, SourceLocation start) override {
    meet(at, start);
  }
  void Else(SourceLocation at, SourceLocation start) override { meet(at, start); }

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
  /// Null outside the user's files.
  const source::SourceText *textAt(SourceLocation location) {
    FileID file = preprocessor.getSourceManager().getFileID(location);
    return files.path(file).empty() ? nullptr : &files.text(file);
  }

  size_t tokenAt(const source::SourceText &text, SourceLocation location) const {
    return text.tokenAt(preprocessor.getSourceManager().getFileOffset(location));
  }

  /// The preprocessor makes no call for a name that is not defined.
  bool namesMacroOfCompiler(SourceLocation directive) {
    const source::SourceText *text = setByCompiler.empty() ? nullptr : textAt(directive);
    for (size_t token = text ? tokenAt(*text, directive) : 0;
         text && !text->spelling(token).empty() && text->spelling(token) != "#" &&
         text->tokens()[token].directive >= 0;
         ++token)
      if (setByCompiler.contains(text->spelling(token)))
        return true;
    return false;
  }

  void noteMacrosIn(SourceLocation start) {
    const source::SourceText *text = textAt(start);
    if (!text)
      return;
    for (const source::Conditional &chain : source::findConditionals(*text))
      if (chain.start().first + 1 == tokenAt(*text, start))
        for (const source::Directive &inner : text->directives())
          if (chain.start().first < inner.first && inner.first < chain.last(*text) &&
              !text->definedMacro(inner).empty())
            setByCompiler.insert(text->definedMacro(inner));
  }

  /// Called after each condition, with the place of the `#if` that its chain starts with.
  void meet(SourceLocation directive, SourceLocation start) {
    latest = start;
    if ((std::exchange(sawCompilerMacro, false) || namesMacroOfCompiler(directive)) &&
        testsCompiler.insert(start).second)
      noteMacrosIn(start);
  }

  Preprocessor &preprocessor;
  source::UserFiles &files;
  std::vector<SkippedBranch> &skipped;
  llvm::DenseSet<SourceLocation> testsCompiler;
  llvm::StringSet<> setByCompiler; ///< The macros that such a chain defines, in any branch.
  SourceLocation latest;
  bool sawCompilerMacro = false;
};

} // namespace

void watchCompilerBranches(Preprocessor &preprocessor, source::UserFiles &files,
                           std::vector<SkippedBranch> &skipped) {
  preprocessor.addPPCallbacks(std::make_unique<Watcher>(preprocessor, files, skipped));
}

} // namespace fencelint
