// The one way into the analysis, for the command, the plugin and the editor.

#pragma once

#include "checks/core/KernelAnalysis.h"
#include "checks/core/LaunchSummary.h"
#include "checks/edit/TokenFacts.h"
#include "checks/rules/hardware/Demand.h"

namespace clang {
class ASTContext;
} // namespace clang

namespace fencelint::driver {

/// How the calls are held against the architectures. That also decides which may be rewritten.
enum class TargetCheck {
  None,
  ListDemands,  ///< The caller parses each architecture, and judges them itself.
  JudgeFromHere ///< This one pass stands for all of them.
};

struct UnitRequest {
  bool resolvesLegacyNames = true;
  TargetCheck targets = TargetCheck::None;
  KernelAnalysis kernels = KernelAnalysis::None;
  llvm::ArrayRef<LaunchSummary> launches; ///< What other units have shown.
};

struct UnitAnalysis {
  edit::Sites sites;
  std::vector<hardware::Demand> demands; ///< For `TargetCheck::ListDemands`.
  std::vector<Finding> unsupported;      ///< For `TargetCheck::JudgeFromHere`.
  std::vector<Finding> inKernels;      ///< Faults, tightenings and remarks, each once, by position.
  std::vector<LaunchSummary> launches; ///< Of kernels that other units define.
  std::vector<std::string> openKernels; ///< Those for which other units' launches would count.
};

UnitAnalysis analyseUnit(clang::ASTContext &ast, clang::Preprocessor &preprocessor,
                         const edit::TokenFacts &facts, source::UserFiles &files,
                         const UnitRequest &request);

} // namespace fencelint::driver
