#include "checks/ir/Evaluator.h"

#include "checks/ir/Dependence.h"

namespace fencelint::inline ir {

Evaluator::Evaluator(const Terms &terms, llvm::ArrayRef<TermId> roots) {
  walk(terms, roots, [&](TermId part, TermStack &) {
    ids.push_back(part);
    return isComputed(terms[part].op);
  });
  llvm::sort(ids);
  values.resize(ids.size());
  for (TermId id : ids) {
    Term term = terms[id];
    steps.push_back({term});
    if (isComputed(term.op))
      steps.back().operands = {indexOf(term.a), indexOf(term.b), indexOf(term.c)};
    else if (term.op != Op::Constant)
      leafIds.push_back(id);
  }
}

unsigned Evaluator::indexOf(TermId part) const {
  return llvm::lower_bound(ids, part) - ids.begin();
}

bool Evaluator::run(llvm::function_ref<int64_t(const Term &)> valueOf) {
  bool isDefined = true;
  for (auto [step, value] : llvm::zip(steps, values)) {
    const auto &[term, operands] = step;
    if (!isComputed(term.op)) {
      value = term.op == Op::Constant ? term.value : valueOf(term);
      continue;
    }
    std::optional<int64_t> result =
        fold(term.op, term.type, values[operands[0]], values[operands[1]], values[operands[2]]);
    isDefined &= result.has_value();
    value = result.value_or(0);
  }
  return isDefined;
}

} // namespace fencelint::inline ir
