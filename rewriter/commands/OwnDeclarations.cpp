#include "rewriter/commands/OwnDeclarations.h"

#include "rewriter/support/Files.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace fencelint {
namespace {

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

} // namespace fencelint
