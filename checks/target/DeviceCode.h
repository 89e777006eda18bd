#pragma once

#include "checks/legacy/UserFiles.h"

#include "clang/AST/Expr.h"

namespace fencelint {

struct DeviceCall {
  const clang::CallExpr *syntax;
  const clang::FunctionDecl *caller;
  bool isConditional; ///< Its function may return without making it.
  bool isSelected;    ///< A template's arguments or an `if constexpr` decide that it is compiled.
};

/// The calls in the user's functions that are compiled for the GPU. Templates count as they are
/// instantiated, and what `if constexpr` discards does not.
std::vector<DeviceCall> findDeviceCalls(clang::ASTContext &ast, UserFiles &files);

} // namespace fencelint
