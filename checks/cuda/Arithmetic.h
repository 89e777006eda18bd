// What PTX's instructions compute, for those that addresses and conditions are made with.

#pragma once

#include "checks/ir/Terms.h"
#include "checks/ptx/Mnemonic.h"

namespace fencelint::cuda {

/// 0 for an instruction whose result is not worked out.
TermId compute(const ptx::Mnemonic &mnemonic, llvm::ArrayRef<TermId> operands, Terms &terms);

} // namespace fencelint::cuda
