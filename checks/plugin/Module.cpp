// Registers the checks with clang-tidy.

#include "checks/core/CheckTable.h"
#include "checks/plugin/Check.h"

#include "clang-tidy/ClangTidyModule.h"

namespace fencelint::plugin {
namespace {

class Module : public clang::tidy::ClangTidyModule {
public:
  void addCheckFactories(clang::tidy::ClangTidyCheckFactories &factories) override {
    for (const CheckInfo &check : allChecks)
      factories.registerCheck<Check>(check.name);
  }
};

const clang::tidy::ClangTidyModuleRegistry::Add<Module>
    registration("fencelint", "Checks the memory ordering of CUDA atomics and fences.");

} // namespace
} // namespace fencelint::plugin
