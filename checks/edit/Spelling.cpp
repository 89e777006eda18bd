#include "checks/edit/Spelling.h"

namespace fencelint::edit {
namespace {

bool isBlank(llvm::StringRef gap) { return gap.trim(" \t").empty(); }

class Speller {
public:
  Speller(const source::SourceText &text, const cuda::Operation &operation, const Site &site)
      : text(text), operation(operation), call(*site.call), beforeCxx17(site.beforeCxx17),
        library(site.hidden ? "::scoped::" : "scoped::") {}

  std::vector<Edit> function() const {
    Edit callee = edit(begin(call.begin), end(call.name),
                       opening(operation.function()) + kept(call.begin, call.name));
    std::string constants =
        name(orderName(operation.order)) + ", " + name(scopeName(operation.scope));
    if (!operation.isFence())
      return {callee, afterValues(constants)};
    return {callee, edit(begin(call.close), end(call.close), constants + padding() + ")")};
  }

  std::vector<Edit> member() const {
    std::vector<Edit> edits{beforeObject()};
    if (operand().form == Operand::Form::Subscript)
      edits.push_back(edit(end(operand().last), begin(operand().indexFirst),
                           "[" + kept(operand().last, operand().indexFirst)));
    edits.push_back(afterObject());
    if (operation.replacement != "load") {
      edits.push_back(afterValues(name(orderName(operation.order))));
      return edits;
    }
    // What was added is a literal zero, and goes.
    Edit &last = edits.back();
    last.length = end(call.close) - last.at.offset;
    last.text += kept(call.comma, call.close) + name(orderName(operation.order)) + padding() + ")";
    return edits;
  }

private:
  const Operand &operand() const { return call.operand; }
  unsigned begin(unsigned token) const { return text.tokens()[token].begin; }
  unsigned end(unsigned token) const { return text.tokens()[token].end; }
  std::string name(llvm::StringRef member) const { return library.str() + member.str(); }

  Edit edit(unsigned from, unsigned to, std::string replacement) const {
    return {{text.path(), from}, to - from, std::move(replacement)};
  }

  /// The comments and line breaks between two tokens.
  std::string kept(unsigned from, unsigned to) const {
    std::string result;
    for (unsigned token = from; token < to; ++token)
      if (!isBlank(text.gapAfter(token)))
        result += text.gapAfter(token);
    return result;
  }

  /// The replacement's first name, which must not fuse with the token before it.
  std::string opening(llvm::StringRef member) const {
    if (call.begin == 0 || !text.gapAfter(call.begin - 1).empty())
      return name(member);
    bool fuses = library.starts_with(":")
                     ? text.spelling(call.begin - 1).ends_with(":")
                     : text.tokens()[call.begin - 1].kind == source::TextToken::Kind::Identifier;
    return (fuses ? " " : "") + name(member);
  }

  /// The space inside the parentheses, in code that is written `f( a, b )`.
  std::string padding() const {
    llvm::StringRef gap = text.gapAfter(call.name + 1);
    return isBlank(gap) ? gap.str() : "";
  }

  Edit beforeObject() const {
    std::string result = opening(beforeCxx17 ? "make_atomic_ref" : "atomic_ref") + "(" + padding() +
                         kept(call.begin, operand().first);
    if (operand().form == Operand::Form::Star)
      result += "*";
    if (operand().form == Operand::Form::Parenthesised)
      result += "*(";
    return edit(begin(call.begin), begin(operand().first), result);
  }

  Edit afterObject() const {
    bool subscript = operand().form == Operand::Form::Subscript;
    unsigned last = subscript ? operand().indexLast : operand().last;
    std::string result = subscript ? "]" : "";
    if (operand().form == Operand::Form::Parenthesised)
      result += ")";
    result += kept(last, call.comma) + ", " + name(scopeName(operation.scope)) + padding() + ")." +
              operation.replacement.str() + "(";

    // The space after the comma goes, unless it sets off a comment or a continuation.
    llvm::StringRef gap = text.gapAfter(call.comma);
    if (gap.find_first_of("\r\n") != llvm::StringRef::npos)
      return edit(end(last), end(call.comma), result);
    return edit(end(last), begin(call.comma + 1) - gap.ltrim(" \t").size(), result + padding());
  }

  Edit afterValues(const std::string &constants) const {
    std::string gap = text.gapAfter(call.close - 1).str();
    std::string added = ", " + constants;
    bool commentOnValue = !isBlank(gap) && gap.find_first_of("\r\n") == std::string::npos;
    return edit(end(call.close - 1), end(call.close),
                (commentOnValue ? gap + added : added + gap) + ")");
  }

  const source::SourceText &text;
  const cuda::Operation &operation;
  const CallShape &call;
  bool beforeCxx17;
  llvm::StringRef library;
};

} // namespace

std::vector<Edit> spellReplacement(const source::SourceText &text, const cuda::Operation &operation,
                                   const Site &site) {
  Speller speller(text, operation, site);
  bool asFunction =
      operation.needsFunction() || (site.asFunction && operation.replacement != "load");
  return asFunction ? speller.function() : speller.member();
}

} // namespace fencelint::edit
