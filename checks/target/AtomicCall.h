#pragma once

#include "checks/legacy/Operations.h"
#include "checks/target/Demand.h"

#include "clang/AST/Expr.h"

namespace fencelint {

/// A call of one of CUDA's or the library's atomics or fences, however it is spelled.
struct AtomicCall {
  llvm::StringRef name;
  const Operation *legacy = nullptr;
  llvm::StringRef scope;
  const clang::Expr *address = nullptr; ///< A pointer or an `atomic_ref`; null for a fence.
  clang::QualType type;                 ///< Of the object.

  static std::optional<AtomicCall> of(const clang::CallExpr &call);

  /// All but those that follow from the address or the host.
  llvm::SmallVector<Need, 2> needs(const clang::ASTContext &ast) const;
};

/// Whether a declaration is a direct member of the library's namespace.
bool isInScoped(const clang::Decl *declaration);

/// "system" for `scoped::system_scope`; empty for a type that is no scope.
llvm::StringRef scopeOfType(clang::QualType type);

} // namespace fencelint
