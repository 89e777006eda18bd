// `fencelint litmus`.

#include "checks/ptx/litmus/Litmus.h"
#include "rewriter/cli/Commands.h"
#include "rewriter/support/Files.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace fencelint {
namespace {

using namespace ptx;

const WrittenInstruction &written(const LitmusTest &test, const Step &step) {
  return test.code[step.thread][step.instruction];
}

std::string placeOf(const LitmusTest &test, const Step &step) {
  return llvm::formatv("P{0} line {1}", step.thread, written(test, step).line);
}

std::string effectOf(const LitmusTest &test, const Execution &execution, const Step &step) {
  std::string effect;
  if (step.source)
    effect = llvm::formatv("reads {0} from {1}", *step.read,
                           placeOf(test, execution.steps[*step.source]));
  else if (step.read)
    effect = llvm::formatv("reads the first value, {0}", *step.read);
  if (step.written)
    effect += llvm::formatv("{0}writes {1}", step.read ? "; " : "", *step.written);
  return effect;
}

void printExecution(const LitmusTest &test, const Execution &execution) {
  for (const Step &step : execution.steps) {
    std::string row = llvm::formatv("  {0,-11} {1,-35} {2}", placeOf(test, step),
                                    written(test, step).text, effectOf(test, execution, step));
    llvm::outs() << llvm::StringRef(row).rtrim() << '\n';
  }
  llvm::outs() << "  at the end:";
  for (auto [thread, names, values] : llvm::enumerate(test.registers, execution.outcome.registers))
    for (auto [name, value] : llvm::zip(names, values))
      llvm::outs() << " P" << thread << ':' << name << '=' << value;
  for (auto [name, value] : llvm::zip(test.locations, execution.outcome.memory))
    llvm::outs() << ' ' << name << '=' << value;
  llvm::outs() << '\n';
}

void printVerdict(const LitmusTest &test, const Verdict &verdict) {
  llvm::StringRef verb = test.quantifier == Quantifier::ForAll ? "breaks" : "satisfies";
  if (verdict.witness) {
    llvm::outs() << "This execution " << verb << " the condition:\n";
    printExecution(test, *verdict.witness);
  } else if (verdict.finishes) {
    llvm::outs() << "No execution " << verb << " the condition.\n";
  } else {
    llvm::outs() << "No execution finishes: the barriers deadlock, or a loop needs more tries than "
                    "the model takes.\n";
  }
  constexpr std::array quantifiers = {"exists", "~exists", "forall"};
  llvm::outs() << test.name << ": " << quantifiers.at(static_cast<size_t>(test.quantifier))
               << (verdict.holds ? " holds\n" : " fails\n");
}

} // namespace

llvm::Expected<int> litmus(const Options &options) {
  if (options.operands.size() != 1 || options.hasFlagSeparator)
    return llvm::createStringError("litmus takes one file (see 'fencelint --help')");
  const std::string &path = options.operands.front();
  auto inFile = [&](llvm::Error error) {
    return llvm::createStringError(path + ": " + llvm::toString(std::move(error)));
  };

  llvm::Expected<std::string> bytes = readFile(path);
  if (!bytes)
    return bytes.takeError();
  llvm::Expected<LitmusTest> test = readLitmus(*bytes);
  if (!test)
    return inFile(test.takeError());
  llvm::Expected<Verdict> verdict = judge(*test);
  if (!verdict)
    return inFile(verdict.takeError());
  printVerdict(*test, *verdict);
  return verdict->holds ? nothingToReport : findingsRemain;
}

} // namespace fencelint
