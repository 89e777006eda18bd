#include "checks/legacy/IncludePoint.h"

#include "checks/legacy/Operations.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

namespace fencelint {
namespace {

int nestingChange(llvm::StringRef keyword) {
  return keyword.starts_with("if") - (keyword == "endif");
}

/// Whether the conditional opened by directive `open` is an include guard around all that follows.
bool isIncludeGuard(const SourceText &text, size_t open) {
  llvm::ArrayRef<Directive> directives = text.directives().drop_front(open);
  if (directives.size() < 3 || text.keyword(directives[1]) != "define" ||
      directives[0].last != directives[1].first)
    return false;
  std::string condition;
  for (size_t token = directives[0].first + 1; token < directives[0].last; ++token)
    if (text.spelling(token) != "(" && text.spelling(token) != ")")
      condition += text.spelling(token);
  std::string macro = text.spelling(directives[1].first + 2).str();
  if (condition != "ifndef" + macro && condition != "if!defined" + macro)
    return false;

  int depth = 0;
  for (const Directive &directive : directives) {
    depth += nestingChange(text.keyword(directive));
    if (depth == 0)
      return directive.last == text.tokens().size();
    if (depth == 1 && text.keyword(directive).starts_with("el"))
      return false;
  }
  return false;
}

bool namesOperation(const SourceText &text, const Directive &directive) {
  return llvm::any_of(llvm::seq(directive.first, directive.last),
                      [&](size_t token) { return findOperation(text.spelling(token)); });
}

/// Follows the directives that precede a file's code.
struct Preamble {
  bool includesLibrary = false;
  const Directive *anchor = nullptr; ///< The new line goes after this one.
};

Preamble readPreamble(const SourceText &text, bool first) {
  Preamble preamble;
  bool anchorIsAngled = false;
  int depth = 0;
  size_t nextToken = 0;
  for (auto [index, directive] : llvm::enumerate(text.directives())) {
    if (directive.first != nextToken || namesOperation(text, directive))
      break;
    nextToken = directive.last;
    llvm::StringRef keyword = text.keyword(directive);
    llvm::StringRef argument = text.spelling(directive.first + 2);
    if (depth == 0 && nestingChange(keyword) > 0 && isIncludeGuard(text, index)) {
      preamble.anchor = &text.directives()[index + 1];
      continue;
    }
    depth += nestingChange(keyword);
    if (depth != 0)
      continue;

    if (keyword == "include") {
      llvm::StringRef line = text.bytes().slice(text.tokens()[directive.first].begin,
                                                text.tokens()[directive.last - 1].end - 1);
      preamble.includesLibrary |=
          line.consume_back("scoped/atomic.h") && llvm::StringRef("</\"").contains(line.back());
      if (first)
        continue;
      // The library belongs with the other angled includes, where there are some.
      if (argument == "<" || !anchorIsAngled)
        preamble.anchor = &directive;
      anchorIsAngled |= argument == "<";
    } else if (keyword == "pragma" && argument == "once") {
      preamble.anchor = &directive;
    }
  }
  return preamble;
}

/// The first line break at or after `from`: where it ends, and how it is written.
std::pair<size_t, llvm::StringRef> lineBreak(llvm::StringRef bytes, size_t from) {
  size_t at = bytes.find_first_of("\r\n", from);
  if (at == llvm::StringRef::npos)
    return {bytes.size(), "\n"};
  llvm::StringRef spelling = bytes.substr(at, bytes.substr(at).starts_with("\r\n") ? 2 : 1);
  return {at + spelling.size(), spelling};
}

} // namespace

std::optional<Edit> includeLibrary(const SourceText &text, bool first) {
  Preamble preamble = readPreamble(text, first);
  if (preamble.includesLibrary)
    return std::nullopt;
  auto [nextLine, newline] =
      lineBreak(text.bytes(), preamble.anchor ? preamble.anchor->end : text.bodyOffset());
  unsigned offset = preamble.anchor ? nextLine : text.bodyOffset();
  return Edit{{text.path(), offset}, 0, "#include <scoped/atomic.h>" + newline.str()};
}

} // namespace fencelint
