#include "checks/edit/TokenFacts.h"

#include "checks/cuda/Operations.h"

#include "clang/Lex/MacroArgs.h"
#include "clang/Lex/Preprocessor.h"

namespace fencelint::edit {
namespace {

using namespace clang;

const cuda::Operation *operationOf(const Token &token) {
  return token.is(tok::identifier) ? cuda::findOperation(token.getIdentifierInfo()->getName())
                                   : nullptr;
}

} // namespace

class TokenFacts::Callbacks : public PPCallbacks {
public:
  explicit Callbacks(TokenFacts &facts) : facts(facts) {}

  void LexedFileChanged(FileID file, LexedFileChangeReason reason, SrcMgr::CharacteristicKind,
                        FileID previous, SourceLocation) override {
    facts.files.path(file); // A file that holds only directives counts as met too.
    if (reason == LexedFileChangeReason::EnterFile)
      facts.depthAtEntry[file] = facts.openBrackets;
    else if (facts.depthAtEntry.lookup(previous) != facts.openBrackets)
      facts.includersOfFragments.insert(file);
  }

  void MacroExpands(const Token &name, const MacroDefinition &definition, SourceRange,
                    const MacroArgs *arguments) override {
    facts.addView(name, {.foreign = true});
    if (!arguments)
      return;
    const MacroInfo &macro = *definition.getMacroInfo();
    for (unsigned index = 0; index < arguments->getNumMacroArguments(); ++index) {
      const Token *first = arguments->getUnexpArgument(index);
      for (const Token *token = first; token->isNot(tok::eof); ++token)
        if (operationOf(*token))
          noteOperators(macro, index, *token, token == first, token[1].is(tok::eof));
    }
  }

private:
  /// Records what `#` and `##` in a macro's body do to a name in one of its arguments.
  void noteOperators(const MacroInfo &macro, unsigned parameter, const Token &name, bool isFirst,
                     bool isLast) {
    ArrayRef<Token> body = macro.tokens();
    for (auto [index, token] : llvm::enumerate(body)) {
      if (token.isNot(tok::identifier) || token.getIdentifierInfo() != macro.params()[parameter])
        continue;
      if (index > 0 && body[index - 1].is(tok::hash))
        facts.addView(name, {.refusal = Refusal::Stringified});
      // `, ## __VA_ARGS__` pastes nothing.
      bool pastedLeft = isFirst && index > 1 && body[index - 1].is(tok::hashhash) &&
                        body[index - 2].isNot(tok::comma);
      bool pastedRight = isLast && index + 1 < body.size() && body[index + 1].is(tok::hashhash);
      if (pastedLeft || pastedRight)
        facts.addView(name, {.refusal = Refusal::Pasted});
    }
  }

  TokenFacts &facts;
};

TokenFacts::TokenFacts(Preprocessor &preprocessor, source::UserFiles &files)
    : sources(preprocessor.getSourceManager()), files(files) {
  preprocessor.addPPCallbacks(std::make_unique<Callbacks>(*this));
}

void TokenFacts::observe(const Token &token) {
  if (token.isOneOf(tok::l_brace, tok::l_paren, tok::l_square))
    ++openBrackets;
  else if (token.isOneOf(tok::r_brace, tok::r_paren, tok::r_square))
    --openBrackets;
  else if (const cuda::Operation *operation = operationOf(token);
           operation && position(token.getLocation()))
    parsed.push_back({token.getLocation(), operation->name});
}

void TokenFacts::addView(const Token &name, Site view) {
  const cuda::Operation *operation = operationOf(name);
  if (!operation)
    return;
  view.name = operation->name;
  if (std::optional<Position> at = position(name.getLocation()))
    views[*at].merge(view);
}

bool TokenFacts::isPasted(SourceLocation name) const {
  return name.isMacroID() && sources.isWrittenInScratchSpace(sources.getSpellingLoc(name));
}

std::optional<Position> TokenFacts::position(SourceLocation name) const {
  auto inUserText = [&](SourceLocation location) -> std::optional<Position> {
    auto [file, offset] = sources.getDecomposedSpellingLoc(location);
    if (files.path(file).empty())
      return std::nullopt;
    const source::SourceText &text = files.text(file);
    size_t token = text.tokenAt(offset);
    return Position{text.path(),
                    token < text.tokens().size() ? text.tokens()[token].begin : offset};
  };
  if (!isPasted(name))
    return inUserText(name);

  // A general pasting macro may be a library's, so look outwards for the user's text.
  while (name.isMacroID()) {
    name = sources.getImmediateMacroCallerLoc(name);
    if (std::optional<Position> at = inUserText(name))
      return at;
  }
  return std::nullopt;
}

FileID TokenFacts::includeHost(FileID file) const {
  FileID host = file;
  while (sources.getIncludeLoc(file).isValid()) {
    FileID includer = sources.getFileID(sources.getIncludeLoc(file));
    if (depthAtEntry.lookup(file) > 0)
      host = includer;
    file = includer;
  }
  return host;
}

} // namespace fencelint::edit
