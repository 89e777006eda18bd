// Finds the calls that are compiled for the GPU.

#pragma once

#include "checks/source/UserFiles.h"

#include "clang/AST/Expr.h"

namespace fencelint::hardware {

struct DeviceCall {
  const clang::CallExpr *syntax;
  const clang::FunctionDecl *caller;
  bool isConditional; ///< Its function may return without making it.
  bool isSelected;    ///< A template's arguments or an `if constexpr` decide that it is compiled.
};

/// The calls in the user's functions that are compiled for the GPU. Templates count as they are
/// instantiated, and what `if constexpr` discards does not.
std::vector<DeviceCall> findDeviceCalls(clang::ASTContext &ast, source::UserFiles &files);

} // namespace fencelint::hardware
