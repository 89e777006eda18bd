#include "checks/edit/IncludePoint.h"

#include "checks/cuda/Operations.h"
#include "checks/source/Conditionals.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

#include <map>

namespace fencelint::edit {
namespace {

constexpr llvm::StringLiteral includeLine = "#include <scoped/atomic.h>";

bool namesOperation(const source::SourceText &text, const source::Directive &directive) {
  return llvm::any_of(llvm::seq(directive.first, directive.last),
                      [&](size_t token) { return cuda::findOperation(text.spelling(token)); });
}

/// Follows the directives that precede a file's code.
struct Preamble {
  bool includesLibrary = false;
  const source::Directive *anchor = nullptr; ///< The new line goes after this one.
};

Preamble readPreamble(const source::SourceText &text, bool first) {
  Preamble preamble;
  bool anchorIsAngled = false;
  std::vector<source::Conditional> conditionals = source::findConditionals(text);
  size_t unconditionalFrom = 0;
  size_t nextToken = 0;
  for (const source::Directive &directive : text.directives()) {
    if (directive.first != nextToken || namesOperation(text, directive))
      break;
    nextToken = directive.last;
    llvm::StringRef keyword = text.keyword(directive);
    llvm::StringRef argument = text.spelling(directive.first + 2);
    if (directive.first < unconditionalFrom)
      continue;
    if (auto opened = llvm::find_if(conditionals,
                                    [&](const source::Conditional &conditional) {
                                      return &conditional.start() == &directive;
                                    });
        opened != conditionals.end()) {
      if (source::isIncludeGuard(text, *opened))
        preamble.anchor = std::next(&directive);
      else
        unconditionalFrom = opened->last(text);
    } else if (keyword == "include") {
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

bool isLicence(llvm::StringRef comment) {
  static constexpr llvm::StringRef signs[] = {"copyright",       "licence",      "license",
                                              "spdx-",           "(c) ",         "\xC2\xA9",
                                              "rights reserved", "public domain"};
  return llvm::any_of(signs,
                      [&](llvm::StringRef sign) { return comment.contains_insensitive(sign); });
}

size_t lineBreaksIn(llvm::StringRef gap) { return std::max(gap.count('\n'), gap.count('\r')); }

/// Whether a line comment carries on the one above it, and says nothing of the code below.
bool continues(llvm::StringRef above, llvm::StringRef gap, llvm::StringRef comment) {
  return above.starts_with("//") && comment.starts_with("//") && lineBreaksIn(gap) == 1 &&
         (above.starts_with("///") || !comment.starts_with("/// ")) &&
         !comment.contains("NOLINTNEXTLINE");
}

/// Where the file's own heading ends among the comments that follow `from`, or `from` if they hold
/// none. That is a licence and, at the top of the file, whatever a blank line sets off. The
/// comments after it describe the code, and stay with it.
unsigned endOfHeading(const source::SourceText &text, unsigned from) {
  size_t next = text.tokenAt(from);
  unsigned code = next < text.tokens().size() ? text.tokens()[next].begin : text.bytes().size();
  std::vector<source::Comment> comments;
  llvm::copy_if(text.comments(), std::back_inserter(comments), [&](const source::Comment &comment) {
    return from <= comment.begin && comment.end <= code;
  });
  unsigned end = from;
  llvm::StringRef licence;
  for (auto [index, comment] : llvm::enumerate(comments)) {
    llvm::StringRef words = text.bytes().slice(comment.begin, comment.end);
    unsigned following = index + 1 < comments.size() ? comments[index + 1].begin : code;
    bool isPart =
        isLicence(words) || continues(licence, text.bytes().slice(end, comment.begin), words);
    licence = isPart ? words : "";
    if (isPart ||
        (from == text.start() && lineBreaksIn(text.bytes().slice(comment.end, following)) > 1))
      end = comment.end;
  }
  return end;
}

/// The include as a paragraph of its own, after the text that ends at `end`.
Edit includeAfter(const source::SourceText &text, unsigned end, bool isAfterComment) {
  llvm::StringRef bytes = text.bytes();
  auto isBlankLine = [&](size_t at) {
    return bytes.slice(at, lineBreak(bytes, at).first).trim().empty();
  };
  std::string newline = lineBreak(bytes, end).second.str();
  std::string line = includeLine.str() + newline;
  size_t offset = end;
  if (end != text.start()) {
    // Code may follow a comment on its line.
    if (isBlankLine(end))
      offset = lineBreak(bytes, end).first;
    else
      line.insert(0, newline);
    if (isAfterComment && isBlankLine(offset))
      offset = lineBreak(bytes, offset).first;
    else if (isAfterComment)
      line.insert(0, newline);
  }
  if (!isBlankLine(offset) && !bytes.substr(offset).starts_with("#include"))
    line += newline;
  return {{text.path(), static_cast<unsigned>(offset)}, 0, line};
}

} // namespace

std::optional<Edit> includeLibrary(const source::SourceText &text, bool first) {
  Preamble preamble = readPreamble(text, first);
  if (preamble.includesLibrary)
    return std::nullopt;
  if (preamble.anchor && text.keyword(*preamble.anchor) == "include") {
    auto [nextLine, newline] = lineBreak(text.bytes(), preamble.anchor->end);
    return Edit{
        {text.path(), static_cast<unsigned>(nextLine)}, 0, includeLine.str() + newline.str()};
  }
  unsigned from = preamble.anchor ? preamble.anchor->end : text.start();
  unsigned end = endOfHeading(text, from);
  return includeAfter(text, end, /*isAfterComment=*/end != from);
}

std::vector<Edit>
editsWithIncludes(llvm::ArrayRef<Finding> fixes,
                  llvm::function_ref<const source::SourceText &(const std::string &path)> textOf) {
  std::vector<Edit> edits;
  std::map<std::string, bool> includeFirstByHost;
  for (const Finding &fix : fixes) {
    llvm::append_range(edits, fix.edits);
    for (const std::string &host : fix.needsInclude)
      includeFirstByHost[host] |= fix.includeFirst;
  }
  for (const auto &[host, first] : includeFirstByHost)
    if (std::optional<Edit> include = includeLibrary(textOf(host), first))
      edits.push_back(std::move(*include));
  llvm::sort(edits);
  return edits;
}

} // namespace fencelint::edit
