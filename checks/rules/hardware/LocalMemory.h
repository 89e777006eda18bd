// Finds atomics on a thread's own variables.

#pragma once

#include "checks/rules/hardware/DeviceCode.h"

namespace fencelint::hardware {

/// A call that applies an atomic to a thread's own variable, itself or through helpers.
struct LocalUse {
  const DeviceCall *call;
  const clang::VarDecl *variable;
  const clang::CallExpr *atomic;
};

/// Only those that are certain: an address that is chosen at run time is not followed.
std::vector<LocalUse> findLocalUses(llvm::ArrayRef<DeviceCall> calls);

} // namespace fencelint::hardware
