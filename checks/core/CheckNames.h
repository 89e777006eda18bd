// The names of the checks, and the groups that they fall into.

#pragma once

#include "llvm/ADT/StringRef.h"

namespace fencelint::inline core {

inline constexpr llvm::StringLiteral legacyAtomicCheck = "fencelint-legacy-atomic";
inline constexpr llvm::StringLiteral legacyFenceCheck = "fencelint-legacy-fence";
inline constexpr llvm::StringLiteral missingReleaseCheck = "fencelint-missing-release";
inline constexpr llvm::StringLiteral missingAcquireCheck = "fencelint-missing-acquire";
inline constexpr llvm::StringLiteral narrowScopeCheck = "fencelint-narrow-scope";
inline constexpr llvm::StringLiteral plainAccessCheck = "fencelint-plain-access";
inline constexpr llvm::StringLiteral casLoopCheck = "fencelint-cas-loop";
inline constexpr llvm::StringLiteral notAnalysedCheck = "fencelint-not-analysed";
inline constexpr llvm::StringLiteral unsupportedTargetCheck = "fencelint-unsupported-target";
inline constexpr llvm::StringLiteral strongOrderCheck = "fencelint-strong-order";
inline constexpr llvm::StringLiteral wideScopeCheck = "fencelint-wide-scope";
inline constexpr llvm::StringLiteral defaultOrderCheck = "fencelint-default-order";

inline constexpr llvm::StringLiteral tighteningChecks[] = {strongOrderCheck, wideScopeCheck,
                                                           defaultOrderCheck};
inline constexpr llvm::StringLiteral legacyChecks[] = {legacyAtomicCheck, legacyFenceCheck};
inline constexpr llvm::StringLiteral orderingChecks[] = {
    missingReleaseCheck, missingAcquireCheck, narrowScopeCheck, plainAccessCheck, casLoopCheck};

} // namespace fencelint::inline core
