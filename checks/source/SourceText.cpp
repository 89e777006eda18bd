#include "checks/source/SourceText.h"

#include "clang/Basic/LangOptions.h"
#include "clang/Lex/Lexer.h"

namespace fencelint::source {
namespace {

const clang::LangOptions &lexingOptions() {
  static const clang::LangOptions options = [] {
    clang::LangOptions result;
    std::vector<std::string> includes;
    clang::LangOptions::setLangDefaults(result, clang::Language::CXX, llvm::Triple(), includes,
                                        clang::LangStandard::lang_cxx20);
    return result;
  }();
  return options;
}

TextToken::Kind kindOf(const clang::Token &token) {
  if (token.is(clang::tok::raw_identifier))
    return TextToken::Kind::Identifier;
  return clang::tok::isStringLiteral(token.getKind()) ? TextToken::Kind::String
                                                      : TextToken::Kind::Other;
}

/// Clang counts a line continuation that touches a token as part of it.
size_t continuationLength(llvm::StringRef token) {
  llvm::StringRef rest = token;
  while (rest.consume_front("\\\r\n") || rest.consume_front("\\\n")) {
  }
  return token.size() - rest.size();
}

} // namespace

SourceText::SourceText(std::string path, std::string bytes)
    : filePath(std::move(path)), content(std::move(bytes)) {
  llvm::StringRef text = content;
  clang::Lexer lexer({}, lexingOptions(), text.begin(), text.begin(), text.end());
  lexer.SetCommentRetentionState(true);

  lineStarts.push_back(lexer.getCurrentBufferOffset());
  for (unsigned at = 0; at < text.size(); ++at)
    if (text[at] == '\n' || (text[at] == '\r' && content[at + 1] != '\n'))
      lineStarts.push_back(at + 1);

  int directive = -1;
  bool firstOnLine = true;
  for (clang::Token token;;) {
    lexer.LexFromRawLexer(token);
    if (token.is(clang::tok::eof))
      break;
    unsigned end = lexer.getCurrentBufferOffset();
    unsigned begin = end - token.getLength();
    begin += continuationLength(text.slice(begin, end));

    if (token.isAtStartOfLine()) {
      directive = -1;
      firstOnLine = true;
    }
    if (token.isNot(clang::tok::comment)) {
      if (std::exchange(firstOnLine, false) && token.is(clang::tok::hash)) {
        directive = static_cast<int>(directiveList.size());
        directiveList.push_back({tokenList.size(), 0, 0});
      }
      tokenList.push_back({kindOf(token), begin, end, directive});
    } else {
      commentList.push_back({begin, end});
    }
    if (directive >= 0) {
      directiveList.back().last = tokenList.size();
      directiveList.back().end = end;
    }
  }
}

llvm::StringRef SourceText::spelling(size_t token) const {
  return token < tokenList.size() ? bytes().slice(tokenList[token].begin, tokenList[token].end)
                                  : "";
}

llvm::StringRef SourceText::gapAfter(size_t token) const {
  return bytes().slice(tokenList[token].end,
                       token + 1 < tokenList.size() ? tokenList[token + 1].begin : content.size());
}

llvm::StringRef SourceText::keyword(const Directive &directive) const {
  return directive.first + 1 < directive.last ? spelling(directive.first + 1) : "";
}

llvm::StringRef SourceText::definedMacro(const Directive &directive) const {
  return keyword(directive) == "define" && directive.first + 2 < directive.last
             ? spelling(directive.first + 2)
             : "";
}

llvm::StringRef SourceText::includedName(const Directive &directive) const {
  if (keyword(directive) != "include" || directive.first + 2 >= directive.last)
    return "";
  return bytes()
      .slice(tokenList[directive.first + 2].begin, tokenList[directive.last - 1].end)
      .trim("\"<>");
}

size_t SourceText::tokenAt(unsigned offset) const {
  return llvm::partition_point(tokenList,
                               [&](const TextToken &token) { return token.end <= offset; }) -
         tokenList.begin();
}

std::pair<unsigned, unsigned> SourceText::lineAndColumn(unsigned offset) const {
  auto next = std::upper_bound(lineStarts.begin() + 1, lineStarts.end(), offset);
  return {next - lineStarts.begin(), offset - next[-1] + 1};
}

std::optional<size_t> SourceText::closingParenthesis(size_t open) const {
  if (spelling(open) != "(")
    return std::nullopt;
  int depth = 0;
  for (size_t i = open; i < tokenList.size() && tokenList[i].directive == tokenList[open].directive;
       ++i) {
    depth += (spelling(i) == "(") - (spelling(i) == ")");
    if (depth == 0)
      return i;
  }
  return std::nullopt;
}

} // namespace fencelint::source
