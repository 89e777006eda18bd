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
      steps.back().operands = {indexOf(term.a), indexOf(term.b ? term.b : term.a),
                               indexOf(term.c ? term.c : term.a)};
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
    const auto &[a, b, c] = step.operands;
    int64_t before = value;
    if (!isComputed(step.term.op)) {
      value = step.term.op == Op::Constant ? step.term.value : valueOf(step.term);
    } else if (!hasRun || steps[a].hasChanged || steps[b].hasChanged || steps[c].hasChanged) {
      std::optional<int64_t> result =
          fold(step.term.op, step.term.type, values[a], values[b], values[c]);
      step.isDefined = result.has_value();
      value = result.value_or(0);
    }
    step.hasChanged = value != before;
    isDefined &= step.isDefined;
  }
  hasRun = true;
  return isDefined;
}

} // namespace fencelint::inline ir
