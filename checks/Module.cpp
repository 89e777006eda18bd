#include "checks/LegacyCheck.h"
#include "checks/legacy/Operations.h"

#include "clang-tidy/ClangTidyModule.h"

namespace fencelint {
namespace {

class Module : public clang::tidy::ClangTidyModule {
public:
  void addCheckFactories(clang::tidy::ClangTidyCheckFactories &factories) override {
    factories.registerCheck<LegacyCheck>(legacyAtomicCheck);
    factories.registerCheck<LegacyCheck>(legacyFenceCheck);
  }
};

const clang::tidy::ClangTidyModuleRegistry::Add<Module>
    registration("fencelint", "Checks the memory ordering of CUDA atomics and fences.");

} // namespace
} // namespace fencelint
