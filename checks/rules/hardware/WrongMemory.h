// Finds atomics on memory that does not take them.

#pragma once

#include "checks/rules/hardware/Demand.h"
#include "checks/rules/hardware/DeviceCode.h"

namespace fencelint::hardware {

/// A call that applies an atomic to such a variable, itself or through helpers.
struct WrongUse {
  const DeviceCall *call;
  const clang::VarDecl *variable;
  const clang::CallExpr *atomic;
  Capability need = Capability::LocalMemory;
};

/// Only those that are certain: an address that is chosen at run time is not followed.
std::vector<WrongUse> findWrongMemory(llvm::ArrayRef<DeviceCall> calls);

} // namespace fencelint::hardware
