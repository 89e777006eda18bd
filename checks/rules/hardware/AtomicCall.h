// What a call of an atomic or a fence needs of the GPU.

#pragma once

#include "checks/edit/AtomicFunction.h"
#include "checks/rules/hardware/Demand.h"

#include "clang/AST/Expr.h"

namespace fencelint::hardware {

/// A call of one of CUDA's or the library's atomics or fences, however it is spelled.
struct AtomicCall {
  llvm::StringRef name;
  const cuda::Operation *legacy = nullptr;
  std::optional<ThreadScope> scope;
  const clang::Expr *address = nullptr; ///< A pointer or an `atomic_ref`; null for a fence.
  clang::QualType type;                 ///< Of the object.

  static std::optional<AtomicCall> of(const clang::CallExpr &call);

  /// All but those that follow from the address or the host.
  llvm::SmallVector<Capability, 2> needs(const clang::ASTContext &ast) const;
};

} // namespace fencelint::hardware
