#include "checks/edit/Site.h"

#include "checks/cuda/Operations.h"

#include "llvm/ADT/STLExtras.h"

namespace fencelint::edit {

void Site::refuse(Refusal reason) {
  if (reason != Refusal::None && (refusal == Refusal::None || reason < refusal))
    refusal = reason;
}

void Site::merge(const Site &view) {
  if (name.empty() || view.name < name)
    name = view.name;
  cuda |= view.cuda;
  foreign |= view.foreign;
  dependent |= view.dependent;
  mayDifferOnHost |= view.mayDifferOnHost;
  hidden |= view.hidden;
  beforeCxx17 |= view.beforeCxx17;
  includeFirst |= view.includeFirst;
  refuse(view.refusal);

  llvm::append_range(includeIn, view.includeIn);
  llvm::sort(includeIn);
  includeIn.erase(llvm::unique(includeIn), includeIn.end());

  if (!call || !view.call) {
    call = call ? call : view.call;
  } else if (call->begin != view.call->begin || call->comma != view.call->comma) {
    refuse(Refusal::SplitCall);
  } else if (call->operand != view.call->operand) {
    call->operand = {Operand::Form::Parenthesised, call->name + 2, call->comma - 1};
  }
}

Refusal Site::verdict() const {
  Site result{.refusal = refusal};
  if (cuda && foreign)
    result.refuse(Refusal::Overloaded);
  if (!cuda && refusal == Refusal::None)
    return dependent ? Refusal::NeverInstantiated : Refusal::Unseen;
  return result.refusal;
}

} // namespace fencelint::edit
