#include "checks/ptx/Assembly.h"

#include "checks/core/Limits.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SaveAndRestore.h"

namespace fencelint::ptx {
namespace {

using llvm::StringRef;
using Kind = AsmOperand::Kind;

std::string withoutComments(StringRef text) {
  std::string code;
  while (!text.empty()) {
    if (text.consume_front("//")) {
      text = text.drop_until([](char c) { return c == '\n'; });
    } else if (text.consume_front("/*")) {
      text = text.split("*/").second;
      code += ' ';
    } else {
      code += text.front();
      text = text.drop_front();
    }
  }
  return code;
}

/// A label may hold `%=`, and a special register a dot.
bool isInName(char c) { return llvm::isAlnum(c) || StringRef("_$%.=").contains(c); }

/// Projects write one `%` or two before a register's name, and nvcc takes both.
std::string nameOf(StringRef word) {
  bool isPlaceholder = word.size() > 1 && word[0] == '%' && llvm::isDigit(word[1]);
  return (isPlaceholder ? word : word.ltrim('%')).str();
}

AsmOperand readLiteral(StringRef word) {
  uint64_t bits = 0;
  bool isFloat = word.consume_front_insensitive("0f") || word.consume_front_insensitive("0d");
  word.consume_back("U");
  if (word.getAsInteger(isFloat ? 16 : 0, bits))
    return {};
  return {.kind = Kind::Literal, .literal = static_cast<int64_t>(bits)};
}

AsmOperand negative(AsmOperand operand) {
  return {.kind = Kind::Product,
          .parts = {{.kind = Kind::Literal, .literal = -1}, std::move(operand)}};
}

class OperandReader {
public:
  explicit OperandReader(StringRef &rest) : rest(rest) {}

  /// Up to a closing bracket or the end.
  std::vector<AsmOperand> list() {
    std::vector<AsmOperand> operands;
    if (rest.trim().empty())
      return operands;
    do {
      AsmOperand operand = chain(Kind::List);
      StringRef junk = rest.take_until([](char c) { return StringRef(",]})").contains(c); });
      rest = rest.drop_front(junk.size());
      operands.push_back(junk.trim().empty() ? std::move(operand)
                                             : AsmOperand{.parts = {std::move(operand)}});
    } while (eat(","));
    return operands;
  }

  AsmOperand primary() {
    llvm::SaveAndRestore deeper(depth, depth + 1);
    if (depth > limits::termDepth)
      return {};
    if (eat("!"))
      return {.kind = Kind::Not, .parts = {primary()}};
    if (eat("-"))
      return negative(primary());
    if (eat("["))
      return enclosed(Kind::Address, "]");
    if (eat("{"))
      return enclosed(Kind::List, "}");
    if (eat("("))
      return enclosed(Kind::Sum, ")");
    StringRef word = rest.take_while(isInName);
    rest = rest.drop_front(word.size());
    if (word.empty())
      return {};
    return llvm::isDigit(word.front()) ? readLiteral(word) : AsmOperand{Kind::Name, nameOf(word)};
  }

private:
  bool eat(StringRef token) {
    rest = rest.ltrim();
    return rest.consume_front(token);
  }

  AsmOperand enclosed(Kind kind, StringRef end) {
    AsmOperand operand{.kind = kind, .parts = list()};
    return eat(end) && !operand.parts.empty() ? operand : AsmOperand();
  }

  /// `|` binds the loosest, then `+` and `-`, then `*`.
  AsmOperand chain(Kind kind) {
    AsmOperand all{kind};
    StringRef separator = kind == Kind::List ? "|" : kind == Kind::Sum ? "+" : "*";
    do {
      all.parts.push_back(kind == Kind::Product ? primary()
                          : kind == Kind::Sum   ? chain(Kind::Product)
                                                : chain(Kind::Sum));
    } while (eat(separator) || (kind == Kind::Sum && rest.starts_with("-")));
    if (all.parts.size() == 1)
      return std::move(all.parts.front());
    return all;
  }

  StringRef &rest;
  unsigned depth = 0;
};

/// What follows `.reg`: types, then names.
Statement readRegisters(StringRef text) {
  while ((text = text.ltrim()).consume_front("."))
    text = text.drop_while(llvm::isAlnum);
  return {.kind = Statement::Kind::Registers, .operands = OperandReader(text).list()};
}

Statement readInstruction(StringRef text) {
  Statement statement;
  if (text.consume_front("@"))
    statement.predicate = OperandReader(text).primary();
  text = text.ltrim();
  statement.name = text.take_while([](char c) { return isInName(c) || c == ':'; });
  text = text.drop_front(statement.name.size());
  statement.operands = OperandReader(text).list();
  return statement;
}

} // namespace

std::vector<Statement> readAssembly(StringRef text) {
  std::vector<Statement> statements;
  std::string code = withoutComments(text);
  for (StringRef rest = code; !(rest = rest.ltrim(" \t\r\n{};")).empty();) {
    StringRef word = rest.take_while(isInName);
    StringRef after = rest.drop_front(word.size()).ltrim();
    if (!after.starts_with("::") && after.consume_front(":")) {
      statements.push_back({Statement::Kind::Label, nameOf(word)});
      rest = after;
      continue;
    }
    StringRef line;
    // These two directives end with their line.
    std::tie(line, rest) = rest.split(word == ".loc" || word == ".file" ? '\n' : ';');
    if (line.consume_front(".reg"))
      statements.push_back(readRegisters(line));
    else if (!line.starts_with("."))
      statements.push_back(readInstruction(line));
  }
  return statements;
}

} // namespace fencelint::ptx
