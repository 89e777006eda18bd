// What holds where the user's .clang-tidy and .clangd are silent.

#include "rewriter/compdb/Toolchain.h"
#include "rewriter/config/Selection.h"
#include "rewriter/editor/Symbols.h"

#include "clang-tidy/ClangTidyOptions.h"
#include "llvm/ADT/FunctionExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace clang::clangd {
class ThreadsafeFS;
namespace config {
/// As much of clangd's class as it takes to own one and to make one.
class Provider {
public:
  virtual ~Provider();
  static std::unique_ptr<Provider> fromYAMLFile(llvm::StringRef path, llvm::StringRef directory,
                                                const ThreadsafeFS &, bool trusted);
  static std::unique_ptr<Provider> combine(std::vector<const Provider *>);
};
} // namespace config
} // namespace clang::clangd

namespace fencelint {

using clang::clangd::ThreadsafeFS;
using clang::clangd::config::Provider;
using clang::tidy::ClangTidyOptions;
using TidyProvider = llvm::unique_function<void(ClangTidyOptions &, llvm::StringRef) const>;
using TidyProviderRef = llvm::function_ref<void(ClangTidyOptions &, llvm::StringRef)>;

namespace original {
std::optional<bool> isFast(llvm::StringRef) FENCELINT_ORIGINAL(IS_FAST_CHECK);
TidyProvider tidyFiles(ThreadsafeFS &) FENCELINT_ORIGINAL(TIDY_FILES);
ClangTidyOptions tidyOptions(TidyProviderRef, llvm::StringRef) FENCELINT_ORIGINAL(TIDY_OPTIONS);
std::unique_ptr<Provider> projectConfig(llvm::StringRef, const ThreadsafeFS &, bool)
    FENCELINT_ORIGINAL(PROJECT_CONFIG);
} // namespace original

namespace hook {
std::optional<bool> isFast(llvm::StringRef) FENCELINT_HOOK(IS_FAST_CHECK);
TidyProvider tidyFiles(ThreadsafeFS &) FENCELINT_HOOK(TIDY_FILES);
ClangTidyOptions tidyOptions(TidyProviderRef, llvm::StringRef) FENCELINT_HOOK(TIDY_OPTIONS);
std::unique_ptr<Provider> projectConfig(llvm::StringRef, const ThreadsafeFS &, bool)
    FENCELINT_HOOK(PROJECT_CONFIG);
} // namespace hook

namespace {

/// Globs to append, which leave on just those of our checks that the command would run.
std::string settleOurChecks(llvm::StringRef globs) {
  Selection selection;
  return ",-fencelint-*," +
         llvm::join(Selection::effective(selection.apply(globs, selection.defaults())), ",");
}

} // namespace

/// clangd silently drops the checks that it does not know to be fast.
std::optional<bool> hook::isFast(llvm::StringRef check) {
  if (check.starts_with("fencelint-"))
    return true;
  return original::isFast(check);
}

/// A .clang-tidy that never mentions fencelint says nothing about it, even with `-*`.
TidyProvider hook::tidyFiles(ThreadsafeFS &files) {
  return [read = original::tidyFiles(files)](ClangTidyOptions &options, llvm::StringRef file) {
    read(options, file);
    if (llvm::StringRef checks = options.Checks ? *options.Checks : llvm::StringRef();
        !checks.empty() && !mentionsFencelint(checks))
      *options.Checks += settleOurChecks("");
  };
}

/// Our defaults are added only now, because clangd adds its own where no check is named.
ClangTidyOptions hook::tidyOptions(TidyProviderRef provider, llvm::StringRef file) {
  ClangTidyOptions options = original::tidyOptions(provider, file);
  std::string globs = options.Checks.value_or("");
  if (provider)
    options.Checks = globs + settleOurChecks(globs);
  return options;
}

/// Puts our clangd.yaml beneath the project's .clangd files.
std::unique_ptr<Provider> hook::projectConfig(llvm::StringRef name, const ThreadsafeFS &files,
                                              bool trusted) {
  std::unique_ptr<Provider> project = original::projectConfig(name, files, trusted);
  std::optional<Toolchain> toolchain = llvm::expectedToOptional(findToolchain("", ""));
  if (!toolchain)
    return project;
  // A combination does not own its parts, and clangd makes this one once.
  return Provider::combine(
      {Provider::fromYAMLFile(toolchain->preludeDir + "/clangd.yaml", "", files, false).release(),
       project.release()});
}

} // namespace fencelint
