#pragma once

#include "checks/CheckNames.h"

namespace fencelint {

/// What a check's fix does to the program.
enum class Grade { Exact, Repair, Tighten, NoFix };

struct CheckInfo {
  llvm::StringLiteral name;
  Grade grade;
  bool isOnByDefault;
};

/// Every check. Its page is `docs/checks/NAME.md`, without the prefix.
inline constexpr CheckInfo allChecks[] = {
    {legacyAtomicCheck, Grade::Exact, true},    {legacyFenceCheck, Grade::Exact, true},
    {missingReleaseCheck, Grade::Repair, true}, {missingAcquireCheck, Grade::Repair, true},
    {narrowScopeCheck, Grade::Repair, true},    {plainAccessCheck, Grade::Repair, true},
    {casLoopCheck, Grade::Repair, true},        {unsupportedTargetCheck, Grade::NoFix, true},
    {strongOrderCheck, Grade::Tighten, false},  {wideScopeCheck, Grade::Tighten, false},
    {defaultOrderCheck, Grade::Tighten, false},
};

} // namespace fencelint
