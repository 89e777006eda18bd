// The table of checks, from which all three front ends learn what exists.

#pragma once

#include "checks/core/CheckNames.h"

namespace fencelint::inline core {

struct CheckInfo {
  llvm::StringLiteral name;
  bool isOnByDefault;
};

/// Every check. Its page is `docs/checks/NAME.md`, without the prefix.
inline constexpr CheckInfo allChecks[] = {
    {legacyAtomicCheck, true},   {legacyFenceCheck, true},       {missingReleaseCheck, true},
    {missingAcquireCheck, true}, {narrowScopeCheck, true},       {plainAccessCheck, true},
    {casLoopCheck, true},        {unsupportedTargetCheck, true}, {strongOrderCheck, false},
    {wideScopeCheck, false},     {defaultOrderCheck, false},     {notAnalysedCheck, true},
};

} // namespace fencelint::inline core
