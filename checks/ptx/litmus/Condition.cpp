#include "checks/ptx/litmus/Condition.h"

#include "llvm/ADT/STLExtras.h"

namespace fencelint::ptx {
namespace {

using llvm::StringRef;
using Condition = std::function<bool(const Outcome &)>;
using Value = std::function<int64_t(const Outcome &)>;

constexpr unsigned maxParts = 200;

class ConditionReader {
public:
  ConditionReader(Scanner &scanner, const LitmusTest &test) : scanner(scanner), test(test) {}

  Condition disjunction() {
    Condition left = conjunction();
    if (!scanner.consume("\\/"))
      return left;
    return [left = std::move(left), right = disjunction()](const Outcome &outcome) {
      return left(outcome) || right(outcome);
    };
  }

private:
  Condition conjunction() {
    Condition left = part();
    if (!scanner.consume("/\\"))
      return left;
    return [left = std::move(left), right = conjunction()](const Outcome &outcome) {
      return left(outcome) && right(outcome);
    };
  }

  Condition part() {
    if (++parts > maxParts)
      scanner.fail("too large to check: the condition has more than " + llvm::Twine(maxParts) +
                   " parts");
    if (scanner.consume("~"))
      return std::not_fn(part());
    if (!scanner.consume("("))
      return comparison();
    Condition inner = disjunction();
    scanner.expect(")");
    return inner;
  }

  Condition comparison() {
    Value left = value();
    bool isEqual = scanner.consume("==") || scanner.consume("=");
    if (!isEqual && !scanner.consume("!="))
      scanner.failExpecting("'==' or '!='");
    return [left = std::move(left), right = value(), isEqual](const Outcome &outcome) {
      return (left(outcome) == right(outcome)) == isEqual;
    };
  }

  Value value() {
    StringRef word = scanner.peek();
    if (scanner.isAtNumber()) {
      int64_t number = scanner.number();
      if (scanner.consume(":"))
        return registerOf(word);
      return [number](const Outcome &) { return number; };
    }
    scanner.name("a register such as P0:r1, a location or a number");
    if (scanner.consume(":"))
      return registerOf(word);
    size_t location = find(test.locations, word, "the test has no location");
    return [location](const Outcome &outcome) { return outcome.memory[location]; };
  }

  Value registerOf(StringRef threadName) {
    std::optional<unsigned> thread = threadNumber(threadName);
    if (!thread || *thread >= test.registers.size()) {
      scanner.fail("the test has no thread '" + threadName + "'");
      return {};
    }
    size_t reg = find(test.registers[*thread], scanner.name("a register"),
                      "P" + llvm::Twine(*thread) + " has no register");
    return [thread, reg](const Outcome &outcome) { return outcome.registers[*thread][reg]; };
  }

  /// A name that nothing else in the test uses is a slip, and taking it for zero would hide that.
  size_t find(llvm::ArrayRef<std::string> names, StringRef name, const llvm::Twine &complaint) {
    const std::string *found = llvm::find(names, name);
    if (found == names.end())
      scanner.fail(complaint + " '" + name + "'");
    return found - names.begin();
  }

  Scanner &scanner;
  const LitmusTest &test;
  unsigned parts = 0;
};

} // namespace

std::optional<unsigned> threadNumber(StringRef word) {
  unsigned number = 0;
  word.consume_front("P");
  return word.getAsInteger(10, number) ? std::nullopt : std::optional(number);
}

bool isAtFinalClause(const Scanner &scanner) {
  return llvm::is_contained({"exists", "forall", "~"}, scanner.peek());
}

void readFinalClause(Scanner &scanner, LitmusTest &test) {
  if (!isAtFinalClause(scanner))
    return scanner.failExpecting("'exists', '~exists' or 'forall'");
  if (scanner.consume("forall")) {
    test.quantifier = Quantifier::ForAll;
  } else {
    test.quantifier = scanner.consume("~") ? Quantifier::NotExists : Quantifier::Exists;
    scanner.expect("exists");
  }
  test.condition = ConditionReader(scanner, test).disjunction();
  scanner.consume(";");
  if (!scanner.peek().empty())
    scanner.failExpecting("the end of the file");
}

} // namespace fencelint::ptx
