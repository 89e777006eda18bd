#include "rewriter/compdb/OwnDeclarations.h"

#include "rewriter/support/Files.h"

#include "clang/Driver/CreateInvocationFromArgs.h"
#include "clang/Frontend/CompilerInvocation.h"
#include "clang/Lex/HeaderSearchOptions.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace fencelint {
namespace {

constexpr llvm::StringLiteral localFolder = "/usr/local/include";

/// A project may have a header of one of these names, but hardly of both.
bool holdsRuntimeHeaders(llvm::StringRef folder) {
  return llvm::sys::fs::exists(folder + "/cuda_runtime_api.h") &&
         llvm::sys::fs::exists(folder + "/driver_types.h");
}

} // namespace

std::string ownDeclarationsFolder(llvm::StringRef preludeDir) { return preludeDir.str() + "/bare"; }

bool usesOwnDeclarations(const Toolchain &toolchain) {
  return toolchain.cudaRoot == ownDeclarationsFolder(toolchain.preludeDir);
}

bool isHiddenToolkitFolder(llvm::StringRef folder, const Toolchain &toolchain) {
  if (!usesOwnDeclarations(toolchain))
    return false;
  std::string real = realPath(folder);
  bool isToolkitPart = llvm::is_contained({"cccl", "crt"}, llvm::sys::path::filename(real));
  return holdsRuntimeHeaders(isToolkitPart ? llvm::sys::path::parent_path(real) : real);
}

std::vector<std::string> toolkitHidingFlags(const std::vector<std::string> &arguments,
                                            const Toolchain &toolchain) {
  if (!isHiddenToolkitFolder(localFolder, toolchain))
    return {};
  std::vector<const char *> words;
  words.reserve(arguments.size() + 1);
  for (const std::string &argument : arguments)
    words.push_back(argument.c_str());
  words.push_back("-");
  // The parse itself reports whatever is wrong with the flags.
  clang::DiagnosticOptions settings;
  clang::CreateInvocationOptions options;
  options.Diags = llvm::makeIntrusiveRefCnt<clang::DiagnosticsEngine>(
      clang::DiagnosticIDs::create(), settings, new clang::IgnoringDiagConsumer);
  std::unique_ptr<clang::CompilerInvocation> invocation = clang::createInvocation(words, options);
  if (!invocation)
    return {};
  std::vector<std::string> flags = {"-nostdlibinc"};
  for (const auto &entry : invocation->getHeaderSearchOpts().UserEntries)
    if ((entry.Group == clang::frontend::System || entry.Group == clang::frontend::ExternCSystem) &&
        entry.Path != localFolder)
      llvm::append_values(flags, "-isystem", entry.Path);
  return flags;
}

} // namespace fencelint
