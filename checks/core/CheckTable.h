// The table of checks, from which the rules and all three front ends learn what exists.

#pragma once

#include "llvm/ADT/StringRef.h"

// A row is ROW(identifier, name without its prefix, whether it is on by default). Its page is
// docs/checks/NAME.md. The identifier gives the constant `IDENTIFIERCheck`, and for an ordering or
// a tightening check also the namespace of its rule.

#define FENCELINT_LEGACY_CHECKS(ROW)                                                               \
  ROW(legacyAtomic, "legacy-atomic", true)                                                         \
  ROW(legacyFence, "legacy-fence", true)

#define FENCELINT_ORDERING_CHECKS(ROW)                                                             \
  ROW(missingRelease, "missing-release", true)                                                     \
  ROW(missingAcquire, "missing-acquire", true)                                                     \
  ROW(narrowScope, "narrow-scope", true)                                                           \
  ROW(plainAccess, "plain-access", true)                                                           \
  ROW(casLoop, "cas-loop", true)                                                                   \
  ROW(counterReset, "counter-reset", true)                                                         \
  ROW(floatMinMax, "float-minmax", true)

#define FENCELINT_TIGHTENING_CHECKS(ROW)                                                           \
  ROW(strongOrder, "strong-order", false)                                                          \
  ROW(wideScope, "wide-scope", false)                                                              \
  ROW(defaultOrder, "default-order", false)

#define FENCELINT_ALL_CHECKS(ROW)                                                                  \
  FENCELINT_LEGACY_CHECKS(ROW)                                                                     \
  FENCELINT_ORDERING_CHECKS(ROW)                                                                   \
  ROW(unsupportedTarget, "unsupported-target", true)                                               \
  FENCELINT_TIGHTENING_CHECKS(ROW)                                                                 \
  ROW(notAnalysed, "not-analysed", true)

namespace fencelint::inline core {

struct CheckInfo {
  llvm::StringLiteral name;
  bool isOnByDefault;
};

#define FENCELINT_ROW(id, name, on)                                                                \
  inline constexpr llvm::StringLiteral id##Check = "fencelint-" name;
FENCELINT_ALL_CHECKS(FENCELINT_ROW)
#undef FENCELINT_ROW

#define FENCELINT_ROW(id, name, on) {id##Check, on},
inline constexpr CheckInfo allChecks[] = {FENCELINT_ALL_CHECKS(FENCELINT_ROW)};
#undef FENCELINT_ROW

#define FENCELINT_ROW(id, name, on) id##Check,
inline constexpr llvm::StringLiteral legacyChecks[] = {FENCELINT_LEGACY_CHECKS(FENCELINT_ROW)};
inline constexpr llvm::StringLiteral orderingChecks[] = {FENCELINT_ORDERING_CHECKS(FENCELINT_ROW)};
inline constexpr llvm::StringLiteral tighteningChecks[] = {
    FENCELINT_TIGHTENING_CHECKS(FENCELINT_ROW)};
#undef FENCELINT_ROW

} // namespace fencelint::inline core
