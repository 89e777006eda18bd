// The values that a term can take, given those of its leaves.

#pragma once

#include "checks/ir/Terms.h"

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/IR/ConstantRange.h"

namespace fencelint::inline ir {

/// Of 64 bits.
using Range = llvm::ConstantRange;

inline Range anyValue() { return Range::getFull(64); }
inline Range exactly(int64_t value) { return {llvm::APInt(64, value, /*isSigned=*/true)}; }
inline Range below(int64_t end) { return {llvm::APInt(64, 0), llvm::APInt(64, end)}; }

Range rangeOf(const Terms &terms, TermId term, llvm::function_ref<Range(const Term &)> ofLeaf);

} // namespace fencelint::inline ir
