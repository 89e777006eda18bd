#include "checks/Check.h"
#include "checks/CheckNames.h"

#include "clang-tidy/ClangTidyModule.h"

namespace fencelint {
namespace {

class Module : public clang::tidy::ClangTidyModule {
public:
  void addCheckFactories(clang::tidy::ClangTidyCheckFactories &factories) override {
    for (llvm::StringRef name : legacyChecks)
      factories.registerCheck<Check>(name);
    for (llvm::StringRef name : orderingChecks)
      factories.registerCheck<Check>(name);
    factories.registerCheck<Check>(unsupportedTargetCheck);
  }
};

const clang::tidy::ClangTidyModuleRegistry::Add<Module>
    registration("fencelint", "Checks the memory ordering of CUDA atomics and fences.");

} // namespace
} // namespace fencelint
