// Inserts a statement beside another, with the braces and the indentation that it needs.

#include "checks/rules/ordering/Repairs.h"
#include "checks/source/Conditionals.h"

#include "clang/AST/Expr.h"

namespace fencelint::ordering {
namespace {

using namespace clang;

/// The line break and indentation that start the line of a byte.
StringRef lineStart(const source::SourceText &text, unsigned offset) {
  StringRef bytes = text.bytes();
  size_t newline = bytes.rfind('\n', offset);
  if (newline == StringRef::npos)
    return "\n";
  return bytes.slice(newline - bytes.take_front(newline).ends_with("\r"),
                     bytes.find_first_not_of(" \t", newline + 1));
}

/// What sets another statement apart from this one: a line of its own, if this one starts a line.
std::string separator(const edit::TokenSpan &span) {
  StringRef start = lineStart(*span.text, span.begin());
  return span.text->bytes().take_front(span.begin()).ends_with(start) ? start.str() : " ";
}

/// How many bytes after a token belong to its line, if only comments follow it there.
std::optional<size_t> restOfLine(const source::SourceText &text, size_t token) {
  StringRef gap = text.gapAfter(token);
  StringRef rest = gap.take_until([](char c) { return c == '\r' || c == '\n'; });
  bool endsHere =
      gap.contains('\n') && !rest.rtrim().ends_with("\\") && rest.count("/*") == rest.count("*/");
  return endsHere ? std::optional(rest.size()) : std::nullopt;
}

bool isDirective(const source::SourceText &text, size_t token) {
  return text.tokens()[token].directive >= 0;
}

/// Whether a pragma may lead up to a token, in this configuration or another.
bool followsPragma(const source::SourceText &text, size_t token) {
  for (; token > 0 && isDirective(text, token - 1); --token)
    if (text.spelling(token - 1) == "pragma")
      return true;
  return token == 0 ||
         !llvm::is_contained({";", "{", "}", ":", ")", "else", "do"}, text.spelling(token - 1));
}

/// Whether a statement starts and ends in the same branch of every `#if`.
bool isInOneBranch(const edit::TokenSpan &span) {
  auto isInside = [&](const source::Directive *directive) {
    return directive && span.first <= directive->first && directive->first <= span.last;
  };
  return llvm::all_of(
      source::findConditionals(*span.text), [&](const source::Conditional &conditional) {
        return llvm::all_of(conditional.branches, [&](const source::Directive *branch) {
          return isInside(branch) == isInside(conditional.end);
        });
      });
}

/// Whether another build, or a macro, may put the head of an `if` or a loop before a statement.
bool mayBeBody(const edit::TokenSpan &span) {
  return llvm::any_of(
      source::tokensBeside(*span.text, span.first, /*after=*/false), [&](size_t token) {
        return !llvm::is_contained({";", "{", "}", ":"}, span.text->spelling(token));
      });
}

/// Whether another build may go on with an `else` after a statement.
bool mayGainElse(const edit::TokenSpan &span) {
  return isDirective(*span.text, span.last + 1) &&
         llvm::any_of(source::tokensBeside(*span.text, span.last, /*after=*/true),
                      [&](size_t token) { return span.text->spelling(token) == "else"; });
}

/// Takes in the semicolon that Clang leaves out. False if the statement's end is not in sight.
bool extendToEnd(edit::TokenSpan &span, const Stmt &syntax) {
  const source::SourceText &text = *span.text;
  if (text.spelling(span.last) != ";" && text.spelling(span.last + 1) == ";")
    ++span.last;
  return text.spelling(span.last) == ";" || (text.spelling(span.last) == "}" && !isa<Expr>(syntax));
}

} // namespace

void Repairs::insertText(const source::SourceText &text, unsigned offset, const std::string &more) {
  Position at{text.path(), offset};
  if (!repair.edits.empty() && repair.edits.back().at == at && repair.edits.back().length == 0)
    repair.edits.back().text += more;
  else
    repair.edits.push_back({at, 0, more});
}

// Each kind of text has an anchor of its own, so that several repairs can meet at one statement.
bool Repairs::insert(const Statement &statement, Where where, const std::string &code) {
  using Slot = edit::SyntaxIndex::Slot;
  Slot slot = syntaxIndex.slotOf(*statement.syntax);
  std::optional<edit::TokenSpan> span = unit.locator.span(*statement.syntax);
  if (slot == Slot::Other || !span || !extendToEnd(*span, *statement.syntax))
    return false;
  const source::SourceText &text = *span->text;
  bool hasPragma = isDirective(text, span->first);
  if (!isInOneBranch(*span) || ((where == Where::Before || slot == Slot::Body) &&
                                (hasPragma || followsPragma(text, span->first))))
    return false;
  if ((slot == Slot::InBlock && mayBeBody(*span)) || mayGainElse(*span))
    return false;
  std::string gap = separator(*span);
  std::optional<size_t> rest = gap == " " ? std::nullopt : restOfLine(text, span->last);
  unsigned end = span->end() + rest.value_or(0);

  if (slot == Slot::Body) {
    edit::TokenSpan head{span->file, &text, span->first - 1, span->first - 1};
    if (isDirective(text, head.first))
      return false;
    repair.edits.push_back(head.replacedBy(head.spelling() + " {"));
    repair.edits.push_back(
        {{text.path(), end}, 0, (rest ? lineStart(text, head.begin()).str() : " ") + "}"});
    // Not through `insertText`: the brace must stay an edit that other repairs can share.
    repair.edits.push_back(where == Where::Before
                               ? Edit{{text.path(), span->begin()}, 0, code + gap}
                               : Edit{{text.path(), end}, 0, (rest ? gap : " ") + code});
  } else if (where == Where::Before) {
    insertText(text, span->begin(), code + gap);
  } else if (restOfLine(text, span->last)) {
    StringRef start = lineStart(text, hasPragma ? span->end() - 1 : span->begin());
    insertText(text, text.bytes().find('\n', span->end()) + 1,
               (start.ltrim("\r\n") + code + start.rtrim(" \t")).str());
  } else {
    // Right after the statement is where a brace may close its last part.
    if (isDirective(text, span->last + 1) ||
        (text.gapAfter(span->last).empty() && !isa<Expr, DeclStmt>(statement.syntax)))
      return false;
    insertText(text, text.tokens()[span->last + 1].begin, code + " ");
  }
  return true;
}

} // namespace fencelint::ordering
