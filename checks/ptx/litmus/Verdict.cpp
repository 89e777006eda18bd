// Decides whether a litmus test's condition holds under the model.

#include "checks/ptx/Checker.h"
#include "checks/ptx/litmus/Litmus.h"

namespace fencelint::ptx {

llvm::Expected<Verdict> judge(const LitmusTest &test) {
  auto isWitness = [&](const Outcome &outcome) {
    return test.condition(outcome) != (test.quantifier == Quantifier::ForAll);
  };
  Verdict verdict;
  if (llvm::Error error = findExecution(test.program, isWitness).moveInto(verdict.witness))
    return error;
  verdict.holds = verdict.witness.has_value() == (test.quantifier == Quantifier::Exists);

  std::optional<Execution> any = verdict.witness;
  if (!any)
    if (llvm::Error error =
            findExecution(test.program, [](const Outcome &) { return true; }).moveInto(any))
      return error;
  verdict.finishes = any.has_value();
  return verdict;
}

} // namespace fencelint::ptx
