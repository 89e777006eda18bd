#include "checks/Check.h"
#include "checks/CheckTable.h"

#include "clang-tidy/ClangTidyModule.h"

namespace fencelint {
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
} // namespace fencelint
