// A file's text as tokens, directives and comments, before preprocessing.

#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <optional>
#include <string>
#include <vector>

namespace fencelint::source {

struct TextToken {
  enum class Kind { Identifier, String, Other };

  Kind kind;
  unsigned begin;
  unsigned end;
  int directive; ///< Index into `SourceText::directives()`, or -1.
};

/// A preprocessor line: tokens `[first, last)`, of which the first is the `#`.
struct Directive {
  size_t first;
  size_t last;
  unsigned end; ///< Offset past its last token or comment.
};

/// The bytes `[begin, end)`.
struct Comment {
  unsigned begin;
  unsigned end;
};

/// A file's tokens as written: no macro is expanded and no branch is skipped.
class SourceText {
public:
  SourceText(std::string path, std::string bytes);

  const std::string &path() const { return filePath; }
  llvm::StringRef bytes() const { return content; }
  llvm::ArrayRef<TextToken> tokens() const { return tokenList; }
  llvm::ArrayRef<Directive> directives() const { return directiveList; }
  llvm::ArrayRef<Comment> comments() const { return commentList; }

  /// Empty past the last token.
  llvm::StringRef spelling(size_t token) const;
  /// The space and comments between a token and the next.
  llvm::StringRef gapAfter(size_t token) const;
  /// The word after the `#`.
  llvm::StringRef keyword(const Directive &directive) const;
  /// The macro that a `#define` names; empty for any other directive.
  llvm::StringRef definedMacro(const Directive &directive) const;
  /// What an `#include` names, without its quotes or brackets; empty for any other directive.
  llvm::StringRef includedName(const Directive &directive) const;
  /// The first token that ends after `offset`.
  size_t tokenAt(unsigned offset) const;
  /// The `)` that closes a `(`, unless a directive starts or ends between them.
  std::optional<size_t> closingParenthesis(size_t open) const;
  /// Where the text starts, after any byte order mark.
  unsigned start() const { return lineStarts.front(); }
  /// Both count from 1, and columns count bytes.
  std::pair<unsigned, unsigned> lineAndColumn(unsigned offset) const;

private:
  std::string filePath;
  std::string content;
  std::vector<TextToken> tokenList;
  std::vector<Directive> directiveList;
  std::vector<Comment> commentList;
  std::vector<unsigned> lineStarts;
};

} // namespace fencelint::source
