#pragma once

#include "checks/CheckNames.h"

namespace fencelint {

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

} // namespace fencelint
